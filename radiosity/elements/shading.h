/* What pass two asks of the elements: the light on a surface, and how its bumps take that. */
#ifndef RADIOSITY_ELEMENTS_SHADING_H
#define RADIOSITY_ELEMENTS_SHADING_H
#include "radiosity/elements/interpolate.h"

/* The radiance if the surface were white and had no bumps. A translucent one has its share from
 * behind. */
struct shading shading_of_white(struct lighting_reader *reader, const struct receiver *receiver);

static inline vec3 shading_on_bump(const struct shading *shading, const struct surface *surface) {
    return surface->bsdf->plain->variations & VARIES_NORMAL
               ? vec3_multiply(shading->light, incoming_on_bump(&shading->incoming, surface))
               : shading->light;
}

/* A slanted surface stretches a pixel one way; this is the side of a square of the same area. */
static inline float shading_footprint(float width, const struct surface *surface, vec3 direction) {
    return width /
           sqrtf(float_max(fabsf(vec3_dot(surface_smooth_normal(surface), direction)), 0.04f));
}
#endif
