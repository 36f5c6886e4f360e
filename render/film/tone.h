/* From radiance to what a screen shows: exposure, then the tone curve. */
#ifndef RENDER_FILM_TONE_H
#define RENDER_FILM_TONE_H
#include "geometry/motion/movie.h"
#include "render/film/image.h"

/* Starts zeroed, which changes nothing. */
struct tone {
    float exposure_stops;
    enum tonemap tonemap;
};

struct tone tone_of_movie(const struct movie *movie, double time);
/* In place. The result is still linear, for the encoder to clip. */
void tone_apply(struct tone tone, struct image *image);
#endif
