/* A point close to a large lamp gets most of its light from the part that is nearest. Samples that
 * are even over the lamp would seldom fall there, and so miss whatever hides that part. */
#ifndef RADIOSITY_LIGHTS_CROWDING_H
#define RADIOSITY_LIGHTS_CROWDING_H
#include "radiosity/lights/lamp.h"

/* Along each edge, the density is s / (s + |x|)^2 at the offset x from the nearest part. Its
 * integral is x / (s + |x|). */
struct crowding {
    bool is_needed;
    float centers[2], scales[2]; /* in shares of the edge */
    float firsts[2], spans[2];   /* of the integral, over the edge */
};

static inline struct crowding crowding_for(const struct lamp *lamp, vec3 position) {
    struct crowding crowding = {.is_needed = false};
    vec3 offset = vec3_subtract(position, lamp->corner);
    float distance = vec3_distance(position, lamp->center), height = vec3_dot(offset, lamp->axis);
    if (lamp->shape != LAMP_PARALLELOGRAM || !(distance < 2 * lamp->radius && height > 0))
        return crowding;

    for (int side = 0; side < 2; side++) {

        crowding.centers[side] = lamp_edge_share(lamp, offset, side);
        offset = vec3_add_scaled(offset, lamp->edges[side], -crowding.centers[side]);
    }
    /* It eases as the gap grows, and fades out, so that a moving point's samples never jump. */
    float gap = vec3_length(offset), reach = gap * float_min(1 + 5 * gap / lamp->radius, 3) /
                                             float_min(4 - 2 * distance / lamp->radius + 1e-3f, 1);
    for (int side = 0; side < 2; side++) {
        float center = crowding.centers[side],
              scale = float_max(reach / vec3_length(lamp->edges[side]), 0.01f);
        crowding.scales[side] = scale;
        crowding.firsts[side] = -center / (scale + center);
        crowding.spans[side] = (1 - center) / (scale + 1 - center) - crowding.firsts[side];
    }
    crowding.is_needed = true;
    return crowding;
}

/* Moves one coordinate of a sample, and returns the factor on its weight. */
static inline float crowding_move(const struct crowding *crowding, int side, float *coordinate) {
    float integral = crowding->firsts[side] + *coordinate * crowding->spans[side],
          inverse = 1 / (1 - fabsf(integral));
    *coordinate =
        float_clamp(crowding->centers[side] + crowding->scales[side] * integral * inverse, 0, 1);
    return crowding->spans[side] * crowding->scales[side] * inverse * inverse;
}
#endif
