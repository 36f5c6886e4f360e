/* How bright a lamp's own surface looks. */
#ifndef GEOMETRY_SCENE_GLOW_H
#define GEOMETRY_SCENE_GLOW_H
#include "geometry/material/bsdf.h"
#include "geometry/scene/beam.h"

/* For a ray that travels along `direction`. A spot glows to all sides, so that it can be seen. One
 * that hides from the camera is there only for its light, and mirrors show it within its cone. */
static inline vec3 glow_seen(const struct bsdf *bsdf, bool is_back, vec3 direction) {
    vec3 emission = bsdf_emission(bsdf, is_back);
    if (!bsdf->beam || !(bsdf->visibility & HIDDEN_FROM_CAMERA))
        return emission;
    const struct posed_beam cone = {.axis = bsdf->beam->axis,
                                    .outer_radians = bsdf->beam->outer_radians,
                                    .inner_radians = bsdf->beam->inner_radians,
                                    .limit = INFINITY,
                                    .fade = 2};
    return vec3_scale(emission, beam_factor(&cone, vec3_negate(direction), 0));
}
#endif
