/* A plot in a section of a page, as SVG. A click on a point chooses the view with its index. */
#ifndef RENDER_APP_REPORT_PLOT_H
#define RENDER_APP_REPORT_PLOT_H
#include <stdbool.h>
#include <stdio.h>

struct plot_point {
    double x, y;              /* it is left out if y is NaN */
    const char *name, *style; /* the style is a class of the page */
};

struct plot {
    const char *title, *x_title, *y_title;
    const void *subject;
    struct plot_point (*point)(const void *subject, size_t index);
    size_t count; /* at least one must have a y */
    /* Named points on a logarithmic x axis, rather than a line through counted ones. */
    bool is_scatter;
    double floor, ceiling; /* dashed lines; NaN for none */
    const char *ceiling_title;
};

void plot_write(FILE *stream, const struct plot *plot);
#endif
