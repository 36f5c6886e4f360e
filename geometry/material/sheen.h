/* The lobe of KHR_materials_sheen: the distribution of Estevez and Kulla 2017, with the visibility
 * of Neubelt and Pettineo 2013. */
#ifndef GEOMETRY_MATERIAL_SHEEN_H
#define GEOMETRY_MATERIAL_SHEEN_H

#include "geometry/base/vector.h"

/* The BRDF of white sheen, from the cosines of the view, the light and their halfway vector. */
static inline float sheen_brdf(float alpha, float view, float light, float halfway) {
    /* A narrower rim of light than this would fall between the entries of its table. */
    const float least_alpha = 0.04f;
    float exponent = 1 / float_max(alpha, least_alpha);
    float distribution =
        (2 + exponent) * powf(float_max(1 - halfway * halfway, 0), exponent / 2) / (2 * PI_F);
    return distribution / (4 * (view + light - view * light));
}

#endif
