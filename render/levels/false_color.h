/* Irradiance as colours, with a legend. The scale is logarithmic, over three decades. */
#ifndef RENDER_LEVELS_FALSE_COLOR_H
#define RENDER_LEVELS_FALSE_COLOR_H
#include "render/image/image.h"

/* Where a scale for this picture of irradiance should end: 1 or 3 times a power of ten, with at
 * most a fiftieth of the lit pixels above it. 0 if it is black. Reorders the pixels. */
double false_color_top(struct image *image);
/* The linear colour that stands for this irradiance. Black stands for none at all. */
vec3 false_color_of(vec3 irradiance, double top);
/* Turns a picture of irradiance into colours. The legend covers the bottom rows, if there is room.
 */
void false_color_apply(struct image *image, double top);
#endif
