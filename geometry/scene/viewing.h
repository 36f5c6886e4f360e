/* How radiance will reach the screen. Every error is judged as it will show there. */
#ifndef GEOMETRY_SCENE_VIEWING_H
#define GEOMETRY_SCENE_VIEWING_H
#include "geometry/base/vector.h"

enum tonemap { TONEMAP_CLIP, TONEMAP_FILMIC, TONEMAP_AGX, TONEMAP_NEUTRAL, TONEMAP_COUNT };

/* Light that is kept between frames must bear all of their exposures, so this is a range. */
struct viewing {
    float least_gain, most_gain;
    enum tonemap tonemap;
};

/* Past these stops, the square of an exposed radiance might leave the range of a float. */
static inline float viewing_gain(float exposure_stops) {
    const float most_stops = 40;
    return exp2f(float_clamp(exposure_stops, -most_stops, most_stops));
}

/* At the exposure that brings it nearest to white, where a relative error shows most. */
static inline float viewing_expose(const struct viewing *viewing, float radiance) {
    return float_clamp(1, radiance * viewing->least_gain, radiance * viewing->most_gain);
}

/* The response y = x^n / (x^n + k) of Naka and Rushton (1966), with n = 1.5 for a toe as well as a
 * shoulder, and k such that middle grey stays where it is. Black, infinity and NaN are safe. */
static inline float viewing_filmic(float exposed) {
    const float grey = 0.18f, half_response = sqrtf(grey) * (1 - grey);
    float bounded = float_clamp(exposed, 0, 1e12f);
    float power = bounded * sqrtf(bounded);
    return power / (power + half_response);
}

/* How many times as much the tone curve makes an error show. sRGB is nearly a square root, so it
 * is the slope of sqrt(y) over that of sqrt(x). What the curve flattens gets no less care, since
 * EXR and PFM do without it. */
static inline float viewing_contrast(const struct viewing *viewing, float exposed) {
    if (viewing->tonemap == TONEMAP_CLIP)
        return 1;
    if (viewing->tonemap == TONEMAP_AGX) /* its steepest, a stop below grey */
        return 1.11f;
    if (viewing->tonemap == TONEMAP_NEUTRAL) /* y = 6.25 x^2 up to 0.08, and then x - 0.04 */
        return exposed < 0.08f ? float_max(5 * sqrtf(exposed), 1)
                               : sqrtf(1 + 0.04f / (exposed - 0.04f));
    float shown = viewing_filmic(exposed);
    return float_max(1.5f * (1 - shown) * sqrtf(shown / (exposed + 1e-30f)), 1);
}
#endif
