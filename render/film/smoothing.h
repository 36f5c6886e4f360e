/* The wider pixel filter of `antialias smooth`, laid over pixels that are means over their squares.
 * Together the two have a deviation of half a pixel. */
#ifndef RENDER_FILM_SMOOTHING_H
#define RENDER_FILM_SMOOTHING_H
#include "render/film/tone.h"

/* How many pixels away a pixel may have a say. */
enum { SMOOTHING_REACH = 2 };

/* Keeps the sum of the light. Depth and motion are left as they are. A `deviation` above 0 takes
 * the place of that half. */
bool smoothing_filter(struct image *image, float deviation, struct error *err);
/* In place of tone_apply, for an image that is not premultiplied. It puts the tone curve before the
 * filter, since a lamp far beyond white would fill every pixel that it touches. */
bool smoothing_develop(struct tone tone, struct image *image, struct error *err);
#endif
