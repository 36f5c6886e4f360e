/* The rays that a lamp throws at a patch. Private to spots.c. */
#ifndef RADIOSITY_SOLVE_SPOT_RAYS_H
#define RADIOSITY_SOLVE_SPOT_RAYS_H
#include "radiosity/solve/spots.h"

struct spot_target {
    vec3 center; /* of a sphere that holds the patch */
    float radius;
    vec3 normals[PATCH_POINT_COUNT];
};

/* Sums over the rays that land nearest to one point. Offsets are from the target's centre. */
struct spot_tally {
    vec3 flux;
    vec3 moment;         /* flux times offset */
    float square_moment; /* flux times its square */
    float height;        /* the greatest offset along the point's normal */
};

/* Starts zeroed but for the first four fields. */
struct spot_batch {
    const struct spot_query *query;
    const struct spot_target *target;
    struct lamp_source source;
    uint32_t count, hit_count;
    struct spot_tally tallies[PATCH_POINT_COUNT];
};

void spot_rays_cast(struct spot_batch *batch, uint64_t *ray_count);

static inline void spot_tally_add(struct spot_tally *sum, const struct spot_tally *part) {
    if (!(vec3_mean(part->flux) > 0))
        return;
    sum->height = vec3_mean(sum->flux) > 0 ? float_max(sum->height, part->height) : part->height;
    sum->flux = vec3_add(sum->flux, part->flux);
    sum->moment = vec3_add(sum->moment, part->moment);
    sum->square_moment += part->square_moment;
}
#endif
