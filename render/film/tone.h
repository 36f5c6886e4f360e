/* From radiance to what a screen shows: exposure, then the tone curve. */
#ifndef RENDER_FILM_TONE_H
#define RENDER_FILM_TONE_H
#include "geometry/motion/movie.h"
#include "render/film/image.h"

/* Starts zeroed, which changes nothing. */
struct tone {
    float exposure_stops;
    enum tonemap tonemap;
    const struct texture *table; /* in place of that; or NULL */
};

struct tone tone_of_movie(const struct movie *movie, double time);
/* In place. The result is still linear, for the encoder to clip. */
void tone_apply(struct tone tone, struct image *image);
/* Moves each value to the 8-bit level below or above it, so that the mean light stays. The image
 * begins at that pixel of the whole frame. */
void tone_dither(struct image *image, uint32_t left, uint32_t top);
#endif
