/* Hashes and sample patterns. Each is a function of its arguments alone. */
#ifndef GEOMETRY_BASE_SAMPLING_H
#define GEOMETRY_BASE_SAMPLING_H
#include <stdint.h>
#include <string.h>

#include "geometry/base/vector.h"

struct square_point {
    float u, v; /* each in [0, 1) */
};

static inline uint32_t hash_combine(uint32_t seed, uint32_t value) {
    uint64_t mixed = (((uint64_t)seed << 32 | value) + 0x632be59bd9b4e019u) * 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93u;
    return (uint32_t)(mixed >> 32);
}

static inline uint32_t hash_point(vec3 point) {
    uint32_t bits[3];
    point = vec3_add(point, vec3_all(0)); /* makes -0 into 0 */
    memcpy(bits, &point, sizeof bits);
    return hash_combine(hash_combine(bits[0], bits[1]), bits[2]);
}

/* The top 24 bits as a number in [0, 1). */
static inline float bits_to_unit(uint32_t bits) {
    return (float)(int32_t)(bits >> 8) * 0x1p-24f;
}

/* Point `index` of Sobol's first two dimensions, with its digits flipped by `scramble`. Any
 * aligned run of 2^k points is stratified in every way (Kollig and Keller 2002). */
static inline struct square_point sample_sobol(uint32_t index, uint32_t scramble) {
    uint32_t first = scramble, second = scramble * 0x9e3779b9u;
    for (uint32_t bit = 1u << 31, column = 1u << 31; index; index >>= 1) {
        uint32_t mask = 0u - (index & 1);
        first ^= bit & mask;
        second ^= column & mask;
        bit >>= 1;
        column ^= column >> 1;
    }
    return (struct square_point){bits_to_unit(first), bits_to_unit(second)};
}

/* Point `index` of a golden-ratio lattice of any `count`, shifted by `seed`. */
static inline struct square_point sample_lattice(uint32_t index, uint32_t count, uint32_t seed) {
    float along = ((float)index + bits_to_unit(seed)) / (float)count;
    return (struct square_point){float_min(along, 1 - 0x1p-24f),
                                 bits_to_unit((index + seed * 0x2545f491u) * 0x9e3779b9u)};
}

/* Steps by the plastic number (Roberts 2018), of which any run is even. */
static inline struct square_point plastic_point(uint32_t index, uint32_t seed) {
    return (struct square_point){bits_to_unit(seed * 0x85ebca6bu + index * 0xc13fa9a9u),
                                 bits_to_unit(seed * 0xc2b2ae35u + index * 0x91e10da5u)};
}

/* The cosine and sine of a fraction of a turn, in [0, 1], to 0.0003 of a radian. */
static inline struct square_point circle_point(float turns) {
    float quarter = (turns - 0.5f) * (PI_F / 2), square = quarter * quarter;
    float sine = quarter * (1 + square * (-1.0f / 6 + square * (1.0f / 120 - square / 5040)));
    float half_cosine = 1 - 2 * sine * sine, half_sine = 2 * sine * sqrtf(1 - sine * sine);
    return (struct square_point){2 * half_sine * half_sine - 1, -2 * half_sine * half_cosine};
}

/* Uniform over the triangle with edges `first` and `second` from the origin. */
static inline vec3 sample_triangle(vec3 first, vec3 second, struct square_point point) {
    float root = sqrtf(point.u);
    return vec3_add_scaled(vec3_scale(first, root * (1 - point.v)), second, root * point.v);
}
/* A unit direction over the hemisphere about +Z, as dense as its cosine. */
static inline vec3 sample_cosine(struct square_point point) {
    struct square_point circle = circle_point(point.v);
    return vec3_make(sqrtf(point.u) * circle.u, sqrtf(point.u) * circle.v, sqrtf(1 - point.u));
}
#endif
