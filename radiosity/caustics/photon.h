/* A parcel of a lamp's light, after a mirror or glass has sent it where no shadow ray can follow.
 */
#ifndef RADIOSITY_CAUSTICS_PHOTON_H
#define RADIOSITY_CAUSTICS_PHOTON_H
#include <stddef.h>
#include <stdint.h>

#include "geometry/base/vector.h"

struct short_direction {
    int16_t axis[3];
};

/* Either where it landed on a diffuse surface, or one straight leg of its flight. */
struct photon {
    vec3 position; /* of a leg, its start */
    vec3 flux;
    float blur; /* how far it may have strayed from the even pattern in which photons start */
    struct short_direction direction, normal;
    union {
        uint32_t point; /* PATCH_POINT_COUNT times its patch, plus the nearest point of that */
        float reach;    /* of a leg */
    };
};

/* Starts zeroed; the owner frees `items`. */
struct photon_list {
    struct photon *items;
    size_t count, capacity;
};

static inline struct short_direction short_from_unit(vec3 unit) {
    vec3 scaled = vec3_scale(unit, 32766);
    return (struct short_direction){{(int16_t)scaled.x, (int16_t)scaled.y, (int16_t)scaled.z}};
}

static inline vec3 short_to_unit(struct short_direction direction) {
    return vec3_scale(vec3_make(direction.axis[0], direction.axis[1], direction.axis[2]),
                      1.0f / 32766);
}
#endif
