#include "render/app/report/plot.h"

#include <math.h>
#include <string.h>

#include "render/app/report/document.h"

/* In the units of the drawing, which are about pixels. */
enum { WIDTH = 1100, LEFT = 56, RIGHT = 24, TOP = 16, BOTTOM = 46 };
enum { LINE_HEIGHT = 280, SCATTER_HEIGHT = 440 };
enum { LETTER_WIDTH = 7, LABEL_HEIGHT = 14, LABEL_GAP = 9, LABEL_LIMIT = 32, LABEL_TRY_COUNT = 18 };

struct axis {
    double low, high, step; /* of the values, or of their logarithms */
    double from, to;        /* in the drawing */
    bool is_logarithmic;
};

struct label {
    double left, middle, width;
};

struct drawing {
    FILE *stream;
    const struct plot *plot;
    struct axis x, y;
    struct label taken[2 * LABEL_LIMIT]; /* the points, and then their names */
    size_t taken_count;
};

static double scaled(const struct axis *axis, double value) {
    return axis->is_logarithmic ? log10(value) : value;
}

static double place(const struct axis *axis, double value) {
    return axis->from +
           (axis->to - axis->from) * (scaled(axis, value) - axis->low) / (axis->high - axis->low);
}

static void include(struct axis *axis, double value) {
    axis->low = fmin(axis->low, scaled(axis, value));
    axis->high = fmax(axis->high, scaled(axis, value));
}

/* Leaves a margin, and chooses a step of 1, 2 or 5 times a power of ten. */
static void settle(struct axis *axis) {
    double span = fmax(axis->high - axis->low, 1), middle = (axis->low + axis->high) / 2;
    axis->low = middle - 0.57 * span;
    axis->high = middle + 0.57 * span;
    double rough = fmax(span / 8, 1), power = pow(10, floor(log10(rough)));
    axis->step = power * (rough <= power       ? 1
                          : rough <= 2 * power ? 2
                          : rough <= 5 * power ? 5
                                               : 10);
}

/* A logarithmic axis has them at 1, 2 and 5 in each decade. */
static double tick_value(const struct axis *axis, long tick) {
    if (!axis->is_logarithmic)
        return (double)tick * axis->step;
    double decade = floor((double)tick / 3);
    long within = tick - 3 * (long)decade;
    return pow(10, decade) * (within == 0 ? 1 : within == 1 ? 2 : 5);
}

static void write_grid(const struct drawing *drawing, const struct axis *axis) {
    long tick = lround(axis->is_logarithmic ? 3 * floor(axis->low) : floor(axis->low / axis->step));
    for (; scaled(axis, tick_value(axis, tick)) <= axis->high; tick++) {
        double value = tick_value(axis, tick), at = place(axis, value);
        if (scaled(axis, value) < axis->low || value <= 0)
            continue;
        if (axis == &drawing->x)
            document_print(drawing->stream,
                           "<line x1=%.1f x2=%.1f y1=%d y2=%g /><text x=%.1f y=%g "
                           "text-anchor=middle>%g</text>\n",
                           at, at, TOP, drawing->y.from, at, drawing->y.from + 17, value);
        else
            document_print(
                drawing->stream,
                "<line x1=%d x2=%d y1=%.1f y2=%.1f /><text x=%d y=%.1f text-anchor=end>%g</text>\n",
                LEFT, WIDTH - RIGHT, at, at, LEFT - 8, at + 4, value);
    }
}

static void write_limit(const struct drawing *drawing, double value, const char *style,
                        const char *title) {
    if (isnan(value))
        return;
    double at = place(&drawing->y, value);
    document_print(drawing->stream,
                   "<line class=\"limit %s\" x1=%d x2=%d y1=%.1f y2=%.1f /><text x=%d y=%.1f>",
                   style, LEFT, WIDTH - RIGHT, at, at, LEFT + 6, at - 5);
    document_fill(drawing->stream, "{}</text>\n", TEXTS(title));
}

static bool is_free(const struct drawing *drawing, struct label label) {
    for (size_t index = 0; index < drawing->taken_count; index++) {
        const struct label *other = &drawing->taken[index];
        if (fabs(other->middle - label.middle) < LABEL_HEIGHT - 1 &&
            other->left < label.left + label.width && label.left < other->left + other->width)
            return false;
    }
    return label.left > LEFT && label.left + label.width < WIDTH && label.middle > LABEL_GAP;
}

/* Right of the point, then left, and then ever further below and above. */
static void write_name(struct drawing *drawing, const char *name, double x, double y) {
    struct label label = {.width = LETTER_WIDTH * (double)strlen(name)};
    bool is_left = false;
    for (int attempt = 0; attempt < LABEL_TRY_COUNT; attempt++) {
        int distance = (attempt + 2) / 4;
        is_left = attempt % 2;
        label.left = is_left ? x - LABEL_GAP - label.width : x + LABEL_GAP;
        label.middle = y + distance * (attempt / 2 % 2 ? LABEL_HEIGHT : -LABEL_HEIGHT);
        if (is_free(drawing, label))
            break;
    }
    drawing->taken[drawing->taken_count++] = label;
    double anchor = is_left ? x - LABEL_GAP : x + LABEL_GAP;
    document_print(drawing->stream,
                   "<polyline points=\"%.1f,%.1f %.1f,%.1f\"/><text x=%.1f y=%.1f text-anchor=%s>",
                   x, y, anchor, label.middle, anchor, label.middle + 4, is_left ? "end" : "start");
    document_fill(drawing->stream, "{}</text>", TEXTS(name));
}

static void write_points(struct drawing *drawing) {
    const struct plot *plot = drawing->plot;
    bool has_names = plot->is_scatter && plot->count <= LABEL_LIMIT;
    document_print(drawing->stream, "<polyline points=\"");
    for (size_t index = 0; index < plot->count; index++) {
        struct plot_point point = plot->point(plot->subject, index);
        double x = place(&drawing->x, point.x), y = place(&drawing->y, point.y);
        if (!isnan(y) && !plot->is_scatter)
            document_print(drawing->stream, "%.1f,%.1f ", x, y);
        if (!isnan(y) && has_names)
            drawing->taken[drawing->taken_count++] = (struct label){x - 5, y, 10};
    }
    document_print(drawing->stream, "\"/>\n");
    for (size_t index = 0; index < plot->count; index++) {
        struct plot_point point = plot->point(plot->subject, index);
        double x = place(&drawing->x, point.x), y = place(&drawing->y, point.y);
        if (isnan(y))
            continue;
        document_print(drawing->stream, "<g data-view=%zu class=\"%s\">", index, point.style);
        if (has_names)
            write_name(drawing, point.name, x, y);
        document_print(drawing->stream, "<circle cx=%.1f cy=%.1f r=%d />", x, y,
                       plot->count > 100 ? 3 : 5);
        document_fill(drawing->stream, "<title>{}", TEXTS(point.name));
        document_print(drawing->stream, ": %.2f</title></g>\n", point.y);
    }
}

void plot_write(FILE *stream, const struct plot *plot) {
    int height = plot->is_scatter ? SCATTER_HEIGHT : LINE_HEIGHT;
    struct drawing drawing = {.stream = stream,
                              .plot = plot,
                              .x = {INFINITY, -INFINITY, 0, LEFT, WIDTH - RIGHT, plot->is_scatter},
                              .y = {INFINITY, -INFINITY, 0, height - BOTTOM, TOP, false}};
    for (size_t index = 0; index < plot->count; index++) {
        struct plot_point point = plot->point(plot->subject, index);
        if (!isnan(point.y) || !plot->is_scatter)
            include(&drawing.x, point.x);
        include(&drawing.y, point.y);
    }
    include(&drawing.y, plot->floor);
    include(&drawing.y, plot->ceiling);
    settle(&drawing.x);
    settle(&drawing.y);
    document_fill(stream, "<section><h2>{}</h2>", TEXTS(plot->title));
    document_print(stream, "<svg viewBox=\"0 0 %d %d\" text-anchor=start>\n", WIDTH, height);
    write_grid(&drawing, &drawing.x);
    write_grid(&drawing, &drawing.y);
    document_print(stream, "<text x=%d y=%d text-anchor=middle>", WIDTH / 2, height - 6);
    document_fill(stream, "{}</text>", TEXTS(plot->x_title));
    document_print(stream, "<text transform=\"translate(12,%d) rotate(-90)\" text-anchor=middle>",
                   (height - BOTTOM) / 2);
    document_fill(stream, "{}</text>\n", TEXTS(plot->y_title));
    write_limit(&drawing, plot->floor, "failed", "limit");
    write_limit(&drawing, plot->ceiling, "", plot->ceiling_title);
    write_points(&drawing);
    document_print(stream, "</svg></section>\n");
}
