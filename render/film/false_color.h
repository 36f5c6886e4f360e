/* Irradiance as colours, with a legend. The scale is logarithmic. */
#ifndef RENDER_FILM_FALSE_COLOR_H
#define RENDER_FILM_FALSE_COLOR_H
#include "render/film/image.h"

/* Each end is 1 or 3 times a power of ten, and they are one to three decades apart. */
struct color_scale {
    double bottom, top;
};

/* Widens a scale, which starts zeroed, until at most a fiftieth of this picture's lit pixels lie
 * beyond either end. Where that takes over three decades, the top wins. Reorders the pixels. */
void false_color_widen(struct color_scale *scale, struct image *image);
/* The linear colour that stands for this irradiance. Black stands for none at all. */
vec3 false_color_of(vec3 irradiance, struct color_scale scale);
/* Turns a picture of irradiance into colours. The legend covers the bottom rows, if there is room.
 */
void false_color_apply(struct image *image, struct color_scale scale);
#endif
