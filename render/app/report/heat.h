/* The colours of a heat map. The scale is the same in every map, so that any two can be compared.
 * It follows the square root of the error, to show both one level and fifty. */
#ifndef RENDER_APP_REPORT_HEAT_H
#define RENDER_APP_REPORT_HEAT_H
#include <stdio.h>

#include "geometry/base/vector.h"

enum { HEAT_HOTTEST_ERROR = 64, HEAT_SHADE_COUNT = 256 };

struct heat_palette {
    vec3 shades[HEAT_SHADE_COUNT]; /* linear */
};

void heat_palette_fill(struct heat_palette *palette);
/* As HTML. */
void heat_write_legend(FILE *stream);

/* The error is in sRGB levels. */
static inline vec3 heat_color(const struct heat_palette *palette, float error) {
    float place = sqrtf(float_min(error / HEAT_HOTTEST_ERROR, 1));
    return palette->shades[(int)(place * (HEAT_SHADE_COUNT - 1))];
}
#endif
