/* How the intensity of a real luminaire varies with direction, as a goniophotometer measured it. */
#ifndef GEOMETRY_PHOTOMETRY_PROFILE_H
#define GEOMETRY_PHOTOMETRY_PROFILE_H
#include <stddef.h>
#include <stdint.h>

#include "geometry/base/vector.h"

#define CANDELA_PER_UNIT 683.0

/* As LM-63 numbers them. */
enum profile_type { PROFILE_C = 1, PROFILE_B, PROFILE_A };

/* One block with no pointers, so that all its bytes stand for it. */
struct profile {
    enum profile_type type;
    uint32_t vertical_count, horizontal_count;
    float peak_candela;
    float reach_radians; /* further from +Z than this it is dark */
    /* The vertical angles, then the horizontal ones, both in degrees and rising. Then for each
     * horizontal angle, the share of the peak at each vertical one. */
    float numbers[];
};

static inline size_t profile_size(const struct profile *profile) {
    size_t rows = profile->horizontal_count, columns = profile->vertical_count;
    return sizeof *profile + (rows + columns + rows * columns) * sizeof(float);
}

/* The share of the peak along a unit direction. The nadir, or a floodlight's axis, is +Z. */
float profile_share(const struct profile *profile, vec3 direction);
#endif
