/* A smooth boundary. `ratio` is the index of the far side over that of the near, and `cosine` is
 * that of the ray to the normal. */
#ifndef GEOMETRY_MATERIAL_FRESNEL_H
#define GEOMETRY_MATERIAL_FRESNEL_H

#include "geometry/base/vector.h"

/* Negative under total internal reflection. */
static inline float refracted_cosine(float cosine, float ratio) {
    float square = 1 - (1 - cosine * cosine) / (ratio * ratio);
    return square > 0 ? sqrtf(square) : -1;
}

/* Snell's law, for a ray that is not totally reflected. */
static inline vec3 refract(vec3 direction, vec3 normal, float cosine, float ratio) {
    return vec3_add_scaled(vec3_scale(direction, 1 / ratio), normal,
                           cosine / ratio - refracted_cosine(cosine, ratio));
}

/* The share of unpolarised light that a dielectric reflects. */
static inline float fresnel_dielectric(float cosine, float ratio) {
    float beyond = refracted_cosine(cosine, ratio);
    if (beyond < 0)
        return 1;
    float across = (cosine - ratio * beyond) / (cosine + ratio * beyond);
    float along = (ratio * cosine - beyond) / (ratio * cosine + beyond);
    return (across * across + along * along) / 2;
}

static inline float fresnel_head_on(float ratio) {
    float root = (ratio - 1) / (ratio + 1);
    return root * root;
}

/* These two rise from 0 head on to 1 at a graze: as a dielectric's reflectance does, and as that of
 * a metal does (Schlick 1994). */
static inline float fresnel_dielectric_rise(float cosine, float ratio) {
    float head_on = fresnel_head_on(ratio);
    return float_max(fresnel_dielectric(cosine, ratio) - head_on, 0) / (1 - head_on);
}

static inline float fresnel_metal_rise(float cosine) {
    float rest = 1 - cosine, square = rest * rest;
    return square * square * rest;
}

#endif
