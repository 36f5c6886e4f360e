#include "render/film/overlay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/srgb.h"
#include "geometry/motion/simulation.h"
#include "geometry/text/font.h"
#include "render/film/digits.h"

/* Text is this many times smaller than the picture, but never too small to read. Its outline is
 * this many times thinner than an em. */
enum { EMS_PER_HEIGHT = 28, EMS_PER_WIDTH = 32, SMALLEST_EM = 8, OUTLINES_PER_EM = 14 };
enum { WANTED_TICK_COUNT = 5, MOST_DIGITS = 15, LABEL_CAPACITY = 64 };
/* A caption has 255 bytes, and each {t} in it may grow to a label. */
enum { CAPTION_CAPACITY = 256 / 3 * LABEL_CAPACITY + 256 };
#define OUTLINE_OPACITY 0.8f

struct canvas {
    const struct movie *movie;
    struct image *image;
    int width, height, em;
    struct error *err;
};

/* In sRGB, where the edges of letters look even. */
static void blend_grey(const struct canvas *canvas, int x, int y, float grey, float share) {
    if (x < 0 || x >= canvas->width || y < 0 || y >= canvas->height || share <= 0)
        return;
    size_t index = (size_t)y * canvas->image->width + (size_t)x;
    vec3 *pixel = &canvas->image->pixels[index];
    if (canvas->image->alpha) {
        float *alpha = &canvas->image->alpha[index];
        *alpha += (1 - *alpha) * share;
        share /= *alpha;
    }
    for (int channel = 0; channel < 3; channel++) {
        double encoded = srgb_from_linear(float_clamp(pixel->axis[channel], 0, 1));
        pixel->axis[channel] = (float)srgb_to_linear(encoded + (grey - encoded) * share);
    }
}

static float coverage_at(const struct lettering *lettering, int x, int y) {
    bool is_inside = x >= 0 && x < lettering->width && y >= 0 && y < lettering->height;
    return is_inside ? (float)lettering->coverage[y * lettering->width + x] / UINT8_MAX : 0;
}

static int outline_width(const struct canvas *canvas) {
    return canvas->em < OUTLINES_PER_EM ? 1 : canvas->em / OUTLINES_PER_EM;
}

/* The most that a ring about the pixel covers. The letters themselves hide what a ring misses. */
static float outline_at(const struct lettering *lettering, int x, int y, int width) {
    float most = coverage_at(lettering, x, y);
    for (int across = -width; across <= width; across++) {
        int along = (int)sqrtf((float)(width * (width + 1) - across * across));
        for (int sign = -1; sign <= 1; sign += 2)
            most = float_max(most, float_max(coverage_at(lettering, x + across, y + sign * along),
                                             coverage_at(lettering, x + sign * along, y + across)));
    }
    return most;
}

/* White in a dark outline shows on any picture. */
static void stamp(const struct canvas *canvas, const struct lettering *lettering, int left,
                  int top) {
    int width = outline_width(canvas);
    for (int y = -width; y < lettering->height + width; y++)
        for (int x = -width; x < lettering->width + width; x++) {
            blend_grey(canvas, left + x, top + y, 0,
                       OUTLINE_OPACITY * outline_at(lettering, x, y, width));
            blend_grey(canvas, left + x, top + y, 1, coverage_at(lettering, x, y));
        }
}

/* Text that is too long for the picture is made smaller. */
static bool letter(const struct canvas *canvas, const char *text, struct lettering *lettering) {
    int room = canvas->width - canvas->em;
    if (!font_draw(canvas->movie->font, text, canvas->em, lettering, canvas->err))
        return false;
    int em = room > 0 ? (int)((double)canvas->em * room / lettering->width) : 0;
    if (em >= canvas->em)
        return true;
    free(lettering->coverage);
    return font_draw(canvas->movie->font, text, em > 1 ? em : 1, lettering, canvas->err);
}

/* Ends at `right`, and is centred on `middle`. Moves `leftmost` to its start, if that is further.
 */
static bool write_label(const struct canvas *canvas, const char *text, int right, int middle,
                        int *leftmost) {
    struct lettering lettering;
    if (!letter(canvas, text, &lettering))
        return false;
    int left = right - lettering.width;
    stamp(canvas, &lettering, left, middle - lettering.height / 2);
    *leftmost = left < *leftmost ? left : *leftmost;
    free(lettering.coverage);
    return true;
}

/* 1, 2 or 5 times a power of ten. */
static double tick_step(double span) {
    double least = span / (WANTED_TICK_COUNT + 1), power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* The digits that show a hundredth of the range, and all of a whole number below a million. */
static int digit_count(struct interval range, double value) {
    double span = fabs(range.high - range.low), size = floor(log10(fabs(value)));
    double count = span > 0 ? size - floor(log10(span)) + 3 : 6;
    return (int)interval_clamp((struct interval){1, MOST_DIGITS},
                               size < 6 ? fmax(count, size + 1) : count);
}

struct legend {
    struct interval range;
    struct box bar;
    int leftmost;
};

static bool draw_tick(const struct canvas *canvas, struct legend *legend, double value,
                      double place) {
    struct box bar = legend->bar;
    int row = bar.top + (int)lround((1 - place) * (bar.height - 1)), line = outline_width(canvas);
    char text[LABEL_CAPACITY];
    (void)snprintf(text, sizeof text, "%.*g", digit_count(legend->range, value), value + 0.0);
    digits_fill(canvas->image, (struct box){bar.left - 3 * line, row - line / 2, 3 * line, line},
                vec3_all(0));
    return write_label(canvas, text, bar.left - 4 * line, row, &legend->leftmost);
}

/* Both ends, and the round numbers that have room between them. */
static bool draw_ticks(const struct canvas *canvas, struct legend *legend) {
    struct interval range = legend->range;
    double span = range.high - range.low;
    if (!isnormal(span))
        return draw_tick(canvas, legend, range.low, 0.5);
    double step = tick_step(fabs(span)), first = ceil(fmin(range.low, range.high) / step);
    double gap = 1.25 * canvas->em / legend->bar.height, latest = -1;
    for (int index = 0; index <= WANTED_TICK_COUNT + 1; index++) {
        double value = (first + index) * step, place = (value - range.low) / span;
        if (!(place >= gap && place <= 1 - gap && fabs(place - latest) >= gap))
            continue;
        if (!draw_tick(canvas, legend, value, place))
            return false;
        latest = place;
    }
    return draw_tick(canvas, legend, range.low, 0) && draw_tick(canvas, legend, range.high, 1);
}

/* An upright bar that ends at `right`, which then moves on to make room for the next. */
static bool draw_legend(const struct canvas *canvas, const struct movie_object *object, double time,
                        int *right) {
    const struct shading *shading = &object->motion->shading;
    int em = canvas->em, line = outline_width(canvas), height = canvas->height / 2 + 2;
    struct box bar = {*right - em, (canvas->height - height + em) / 2, em, height};
    struct legend legend = {simulation_range(canvas->movie, object, time), bar, bar.left};
    digits_fill(canvas->image,
                (struct box){bar.left - line, bar.top - line, em + 2 * line, height + 2 * line},
                vec3_all(0));
    for (int row = 0; row < height; row++)
        digits_fill(canvas->image, (struct box){bar.left, bar.top + row, em, 1},
                    colormap_color(&object->simulation->colormap,
                                   vec3_make(1 - (float)row / (float)(height - 1), 0, 0)));
    char title[CAPTION_CAPACITY];
    if (*shading->legend || shading->component == FIELD_LENGTH)
        (void)snprintf(title, sizeof title, "%s",
                       *shading->legend ? shading->legend : shading->field);
    else
        (void)snprintf(title, sizeof title, "%s[%d]", shading->field, shading->component);
    bool is_drawn =
        draw_ticks(canvas, &legend) &&
        write_label(canvas, title, *right + line, bar.top - 3 * em / 2, &legend.leftmost);
    *right = legend.leftmost - em;
    return is_drawn;
}

/* Every frame has the same decimals, so that the text stands still: the fewest that tell frames
 * apart, and one more if those would round. */
static void format_time(const struct movie *movie, double time, char text[LABEL_CAPACITY]) {
    double step = movie_frame_time(movie, 2) - movie->start_time;
    if (movie->frame_count < 2 || !(step > 0)) {
        (void)snprintf(text, LABEL_CAPACITY, "%g", time + 0.0);
        return;
    }
    double decimals = fmax(0, ceil(-log10(step) - 1e-9)), unit = pow(10, -decimals);
    decimals +=
        fabs(remainder(step, unit)) + fabs(remainder(movie->start_time, unit)) > 1e-6 * unit;
    (void)snprintf(text, LABEL_CAPACITY, "%.*f", (int)fmin(decimals, MOST_DIGITS),
                   fabs(time) < 1e-6 * unit ? 0 : time);
}

static void fill_in(const struct movie *movie, const char *pattern, uint32_t frame,
                    char text[CAPTION_CAPACITY]) {
    char time[LABEL_CAPACITY], number[LABEL_CAPACITY];
    format_time(movie, movie_frame_time(movie, frame), time);
    (void)snprintf(number, sizeof number, "%u", frame);
    while (*pattern) {
        const char *value = span_starts_with(span_of(pattern), "{t}")       ? time
                            : span_starts_with(span_of(pattern), "{frame}") ? number
                                                                            : NULL;
        text = value ? stpcpy(text, value) : mempcpy(text, pattern, 1);
        pattern += value ? strcspn(pattern, "}") + 1 : 1;
    }
    *text = '\0';
}

/* At 0 and at 1 the text touches the margins, so it never leaves the picture. */
static bool draw_caption(const struct canvas *canvas, const struct caption *caption,
                         uint32_t frame) {
    char text[CAPTION_CAPACITY];
    struct lettering lettering;
    fill_in(canvas->movie, caption->text, frame, text);
    if (!letter(canvas, text, &lettering))
        return false;
    double at[2];
    for (int axis = 0; axis < 2; axis++)
        at[axis] =
            interval_clamp((struct interval){0, 1},
                           number_at(caption->at[axis], movie_frame_time(canvas->movie, frame)));
    int margin = canvas->em / 2;
    stamp(canvas, &lettering,
          margin + (int)lround(at[0] * (canvas->width - 2 * margin - lettering.width)),
          margin + (int)lround((1 - at[1]) * (canvas->height - 2 * margin - lettering.height)));
    free(lettering.coverage);
    return true;
}

bool overlay_draw(const struct movie *movie, uint32_t frame, struct image *image,
                  struct error *err) {
    if (!movie->font)
        return true;
    double em = fmin((double)image->height / EMS_PER_HEIGHT, (double)image->width / EMS_PER_WIDTH);
    const struct canvas canvas = {
        movie, image, (int)image->width, (int)image->height, (int)fmax(em, SMALLEST_EM), err};
    double time = movie_frame_time(movie, frame);
    int right = canvas.width - canvas.em;
    for (uint32_t index = 0; index < movie->object_count && right > 0; index++) {
        const struct movie_object *object = &movie->objects[index];
        if (object->simulation && object->motion->shading.legend &&
            movie_pose_object(movie, index, time).visible &&
            !draw_legend(&canvas, object, time, &right))
            return false;
    }
    for (const struct caption *caption = movie->last_caption; caption; caption = caption->earlier)
        if (!draw_caption(&canvas, caption, frame))
            return false;
    return true;
}
