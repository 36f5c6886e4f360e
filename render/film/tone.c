#include "render/film/tone.h"

#include <float.h>

struct tone tone_of_movie(const struct movie *movie, double time) {
    return (struct tone){movie_atmosphere(movie, time).exposure_stops, movie->tonemap};
}

void tone_apply(struct tone tone, struct image *image) {
    if (tone.exposure_stops == 0 && tone.tonemap == TONEMAP_CLIP)
        return;
    float gain = fminf(exp2f(tone.exposure_stops), FLT_MAX);
    for (size_t index = 0; index < (size_t)image->width * image->height; index++) {
        for (int channel = 0; channel < 3; channel++) {
            float *value = &image->pixels[index].axis[channel];
            *value = tone.tonemap == TONEMAP_FILMIC ? viewing_filmic(*value * gain) : *value * gain;
        }
    }
}
