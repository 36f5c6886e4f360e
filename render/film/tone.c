#include "render/film/tone.h"

#include <float.h>

/* The response y = x^n / (x^n + k) of Naka and Rushton (1966), with n = 1.5 for a toe as well as a
 * shoulder, and k such that middle grey stays where it is. Black, infinity and NaN are safe. */
static float filmic(float radiance) {
    const float grey = 0.18f, half_response = sqrtf(grey) * (1 - grey);
    float bounded = float_clamp(radiance, 0, 1e12f);
    float power = bounded * sqrtf(bounded);
    return power / (power + half_response);
}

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
            *value = tone.tonemap == TONEMAP_FILMIC ? filmic(*value * gain) : *value * gain;
        }
    }
}
