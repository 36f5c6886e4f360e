/* Sixteen rays and what they hit, a separate array for each field. */
#ifndef GEOMETRY_SCENE_PACKET_H
#define GEOMETRY_SCENE_PACKET_H
#include <stddef.h>
#include <stdint.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "geometry/base/vector.h"
#include "geometry/material/visibility.h"

enum { PACKET_SIZE = 16 };
#define NO_INSTANCE UINT32_MAX
#define RAY_FOREVER 1e18f

struct packet {
    _Alignas(64) float origin[3][PACKET_SIZE];
    float direction[3][PACKET_SIZE]; /* unit */
    float distance[PACKET_SIZE];     /* the reach, then that of the hit; negative in idle lanes */
    float normal[3][PACKET_SIZE];    /* of the front side, in scene space, of any length */
    float u[PACKET_SIZE], v[PACKET_SIZE];
    uint32_t instance[PACKET_SIZE], triangle[PACKET_SIZE];
    /* Each ray passes the surfaces that have any of these flags of enum visibility. */
    uint8_t unseen[PACKET_SIZE];
    bool is_narrow;        /* the rays stay close together, as those of one pixel do */
    unsigned unbent_lanes; /* shadow rays that pass straight through glass that is no pane */
    unsigned point_lanes;  /* those of them that go to a point or a sun */
    float bend_limit;      /* none passes glass that would move its light further than this */
    float shadow_width;    /* of a shadow ray at its origin; cut-outs are averaged over it */
    const float *times; /* NULL, or for each ray a share of the time that the shutter is open; only
                           if the scene is swept */
};

static inline vec3 lane_get(const float field[3][PACKET_SIZE], int lane) {
    return vec3_make(field[0][lane], field[1][lane], field[2][lane]);
}

static inline void lane_set(float field[3][PACKET_SIZE], int lane, vec3 value) {
    for (int axis = 0; axis < 3; axis++)
        field[axis][lane] = value.axis[axis];
}

static inline vec3 packet_origin(const struct packet *packet, int lane) {
    return lane_get(packet->origin, lane);
}
static inline vec3 packet_direction(const struct packet *packet, int lane) {
    return lane_get(packet->direction, lane);
}
static inline vec3 packet_normal(const struct packet *packet, int lane) {
    return lane_get(packet->normal, lane);
}
static inline vec3 packet_hit_point(const struct packet *packet, int lane) {
    return vec3_add_scaled(packet_origin(packet, lane), packet_direction(packet, lane),
                           packet->distance[lane]);
}
/* Short of the hit by more than its rounding, so it is on the ray's side of every surface there. */
static inline vec3 packet_point_before_hit(const struct packet *packet, int lane) {
    return vec3_add_scaled(packet_origin(packet, lane), packet_direction(packet, lane),
                           packet->distance[lane] * (1 - 0x1p-16f));
}
static inline bool packet_hits_back(const struct packet *packet, int lane) {
    return vec3_dot(packet_normal(packet, lane), packet_direction(packet, lane)) > 0;
}

/* In an order that is fixed, and suits vector registers. */
static inline float packet_sum(const float values[PACKET_SIZE]) {
    float quarters[4];
    for (int lane = 0; lane < 4; lane++)
        quarters[lane] = (values[lane] + values[lane + 8]) + (values[lane + 4] + values[lane + 12]);
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

static inline unsigned packet_active_lanes(const struct packet *packet) {
    unsigned lanes = 0;
#ifdef __SSE__
    for (int lane = 0; lane < PACKET_SIZE; lane += 4)
        lanes |= (unsigned)_mm_movemask_ps(
                     _mm_cmpge_ps(_mm_load_ps(&packet->distance[lane]), _mm_setzero_ps()))
                 << lane;
#else
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        lanes |= (unsigned)(packet->distance[lane] >= 0) << lane;
#endif
    return lanes;
}

/* The mean angle between these rays and their middle. Curvature makes reflected rays part. */
static inline float packet_spread(const struct packet *packet, unsigned lanes) {
    vec3 mean = vec3_all(0);
    float share = 1 / (float)__builtin_popcount(lanes), deviation = 0;
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        mean = vec3_add_scaled(mean, packet_direction(packet, __builtin_ctz(rest)), share);
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        deviation += share * vec3_distance(mean, packet_direction(packet, __builtin_ctz(rest)));
    return deviation;
}

static inline void packet_set_unseen(struct packet *packet, enum visibility flag) {
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        packet->unseen[lane] = (uint8_t)flag;
}

static inline void packet_reset_options(struct packet *packet) {
    packet_set_unseen(packet, 0);
    packet->is_narrow = false;
    packet->unbent_lanes = packet->point_lanes = 0;
    packet->bend_limit = INFINITY;
    packet->shadow_width = 0;
    packet->times = NULL;
}

/* Leaves every lane idle. */
static inline void packet_clear(struct packet *packet) {
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        lane_set(packet->origin, lane, vec3_all(0));
        lane_set(packet->direction, lane, vec3_make(0, 0, 1));
        packet->distance[lane] = -1;
        packet->instance[lane] = NO_INSTANCE;
    }
    packet_reset_options(packet);
}

static inline void packet_set_ray(struct packet *packet, int lane, vec3 origin, vec3 direction,
                                  float reach) {
    lane_set(packet->origin, lane, origin);
    lane_set(packet->direction, lane, direction);
    packet->distance[lane] = reach;
    packet->instance[lane] = NO_INSTANCE;
}

static inline void packet_set_segment(struct packet *packet, int lane, vec3 from, vec3 to) {
    vec3 step = vec3_subtract(to, from);
    float length = vec3_length(step);
    if (length > 0)
        packet_set_ray(packet, lane, from, vec3_scale(step, 1 / length), length);
}
#endif
