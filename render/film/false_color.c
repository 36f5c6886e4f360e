#include "render/film/false_color.h"

#include <stdio.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"
#include "render/film/digits.h"

enum { LABEL_CAPACITY = 16 };
/* The legend from its top, in dots of the font. */
enum { BAR_TOP = 2, BAR_HEIGHT = 5, LABEL_TOP = 10, LEGEND_HEIGHT = 17, MARGIN = 4 };
/* A dot grows by one pixel for each time that a picture of this size fits. */
enum { WIDTH_PER_DOT = 200, HEIGHT_PER_DOT = 130, LEAST_WIDTH = 64 };

/* In sRGB. Each is lighter than the last, so the order survives a grey print. */
static const vec3 ramp[] = {{{0.08f, 0.04f, 0.24f}}, {{0.16f, 0.18f, 0.66f}},
                            {{0.02f, 0.46f, 0.74f}}, {{0.08f, 0.62f, 0.46f}},
                            {{0.96f, 0.67f, 0.14f}}, {{0.98f, 0.86f, 0.20f}},
                            {{1.00f, 1.00f, 0.92f}}};

/* ITU-R BT.709 */
static float luminance(vec3 color) {
    return vec3_dot(color, vec3_make(0.2126f, 0.7152f, 0.0722f));
}

static int brighter_first(const void *first, const void *second) {
    float left = luminance(*(const vec3 *)first), right = luminance(*(const vec3 *)second);
    return (left < right) - (left > right);
}

/* 1, 3, 10, 30 and so on, from step 0. */
static double mark_value(long step) {
    return pow(10, floor((double)step / 2)) * (step % 2 ? 3 : 1);
}

void false_color_widen(struct color_scale *scale, struct image *image) {
    size_t lit_count = (size_t)image->width * image->height;
    qsort(image->pixels, lit_count, sizeof *image->pixels, brighter_first);
    while (lit_count && !isnormal(luminance(image->pixels[lit_count - 1])))
        lit_count--;
    double bright = lit_count ? luminance(image->pixels[lit_count / 50]) : 0;
    if (!(bright > 0 && isfinite(bright)))
        return;
    long step = lround(floor(2 * log10(bright)));
    while (mark_value(step) < bright)
        step++;
    scale->top = fmax(scale->top, mark_value(step));
    double dim = fmin(luminance(image->pixels[lit_count - 1 - lit_count / 50]), scale->top / 9);
    dim = scale->bottom > 0 ? fmin(dim, scale->bottom) : dim;
    for (step = lround(2 * log10(scale->top)); mark_value(step) > fmax(dim, scale->top / 999);)
        step--;
    scale->bottom = mark_value(step);
}

static float place_on_scale(double value, struct color_scale scale) {
    return float_clamp((float)(log(value / scale.bottom) / log(scale.top / scale.bottom)), 0, 1);
}

static vec3 ramp_color(float place) {
    const int last = (int)ARRAY_COUNT(ramp) - 1;
    place *= (float)last;
    int stop = place < (float)last ? (int)place : last - 1;
    vec3 color = vec3_blend(ramp[stop], ramp[stop + 1], place - (float)stop);
    for (int channel = 0; channel < 3; channel++)
        color.axis[channel] = (float)srgb_to_linear(color.axis[channel]);
    return color;
}

vec3 false_color_of(vec3 irradiance, struct color_scale scale) {
    float value = luminance(irradiance);
    return value > 0 ? ramp_color(place_on_scale(value, scale)) : vec3_all(0);
}

struct legend {
    struct image *image;
    int dot;              /* in pixels, as are the rest */
    int top, left, width; /* of the strip, and of the bar in it */
};

/* From the top of the scale down, leaving out a number that would touch the one before. */
static void draw_marks(const struct legend *legend, struct color_scale scale) {
    int dot = legend->dot, free_until = (int)legend->image->width - dot;
    for (int mark = 0; mark <= lround(2 * log10(scale.top / scale.bottom)); mark++) {
        double value = mark_value(lround(2 * log10(scale.top)) - mark);
        char label[LABEL_CAPACITY];
        (void)snprintf(label, sizeof label, "%g", value);
        int width = digits_width(label) * dot;
        int x = legend->left + (int)(place_on_scale(value, scale) * (float)(legend->width - dot));
        int left = x + (dot - width) / 2;
        left = left < dot                               ? dot
               : mark == 0 && left + width > free_until ? free_until - width
                                                        : left;
        if (left + width > free_until)
            continue;
        digits_fill(legend->image,
                    (struct box){x, legend->top + (BAR_TOP + BAR_HEIGHT) * dot, dot, 2 * dot},
                    vec3_all(1));
        digits_draw(legend->image, label, left, legend->top + LABEL_TOP * dot, dot);
        free_until = left - 3 * dot;
    }
}

static void draw_legend(struct image *image, struct color_scale scale) {
    int width = (int)image->width, height = (int)image->height;
    if (width < LEAST_WIDTH || height < 3 * LEGEND_HEIGHT)
        return;
    int dot = (int)fmax(1, fmin(1.0 * width / WIDTH_PER_DOT, 1.0 * height / HEIGHT_PER_DOT));
    struct legend legend = {image, dot, height - LEGEND_HEIGHT * dot, MARGIN * dot,
                            width - 2 * MARGIN * dot};
    digits_fill(image, (struct box){0, legend.top, width, LEGEND_HEIGHT * dot}, vec3_all(0));
    for (int x = 0; x < legend.width; x++)
        digits_fill(image,
                    (struct box){legend.left + x, legend.top + BAR_TOP * dot, 1, BAR_HEIGHT * dot},
                    ramp_color((float)x / (float)(legend.width - 1)));
    draw_marks(&legend, scale);
}

void false_color_apply(struct image *image, struct color_scale scale) {
#pragma omp parallel for
    for (size_t index = 0; index < (size_t)image->width * image->height; index++)
        image->pixels[index] = false_color_of(image->pixels[index], scale);
    draw_legend(image, scale);
}
