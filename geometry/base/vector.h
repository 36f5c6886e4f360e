/* Single-precision triples: points, directions and linear RGB colours. */
#ifndef GEOMETRY_BASE_VECTOR_H
#define GEOMETRY_BASE_VECTOR_H
#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846
#define PI_F 3.14159265358979323846f

typedef union vec3 {
    struct {
        float x, y, z;
    };
    float axis[3];
} vec3;

/* Unlike fminf and fmaxf these are one instruction. If either is NaN they return the second. */
static inline float float_min(float a, float b) {
    return a < b ? a : b;
}
static inline float float_max(float a, float b) {
    return a > b ? a : b;
}
static inline float float_clamp(float value, float low, float high) {
    return float_min(float_max(value, low), high);
}
/* 0 at `from`, 1 at `to`, linear between and constant outside. */
static inline float float_ramp(float value, float from, float to) {
    return float_clamp((value - from) * (1 / (to - from)), 0, 1);
}

static inline vec3 vec3_make(float x, float y, float z) {
    return (vec3){{x, y, z}};
}
static inline vec3 vec3_all(float value) {
    return vec3_make(value, value, value);
}
static inline vec3 vec3_add(vec3 a, vec3 b) {
    return vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline vec3 vec3_subtract(vec3 a, vec3 b) {
    return vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline vec3 vec3_multiply(vec3 a, vec3 b) {
    return vec3_make(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline vec3 vec3_scale(vec3 a, float factor) {
    return vec3_make(a.x * factor, a.y * factor, a.z * factor);
}
static inline vec3 vec3_negate(vec3 a) {
    return vec3_make(-a.x, -a.y, -a.z);
}
/* a + b * factor */
static inline vec3 vec3_add_scaled(vec3 a, vec3 b, float factor) {
    return vec3_add(a, vec3_scale(b, factor));
}
static inline vec3 vec3_blend(vec3 from, vec3 to, float share) {
    return vec3_add_scaled(from, vec3_subtract(to, from), share);
}
static inline vec3 vec3_min(vec3 a, vec3 b) {
    return vec3_make(float_min(a.x, b.x), float_min(a.y, b.y), float_min(a.z, b.z));
}
static inline vec3 vec3_max(vec3 a, vec3 b) {
    return vec3_make(float_max(a.x, b.x), float_max(a.y, b.y), float_max(a.z, b.z));
}
/* Of a box. The bits of `index` choose the upper side on each axis. */
static inline vec3 vec3_corner(vec3 lower, vec3 upper, int index) {
    return vec3_make(index & 1 ? upper.x : lower.x, index & 2 ? upper.y : lower.y,
                     index & 4 ? upper.z : lower.z);
}
static inline vec3 vec3_abs(vec3 a) {
    return vec3_make(fabsf(a.x), fabsf(a.y), fabsf(a.z));
}
static inline float vec3_largest(vec3 a) {
    return float_max(a.x, float_max(a.y, a.z));
}
static inline int vec3_largest_axis(vec3 a) {
    return a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2;
}
static inline float vec3_mean(vec3 a) {
    return (a.x + a.y + a.z) * (1.0f / 3);
}
static inline bool vec3_equal(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
static inline float vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
/* In the plane with this unit normal. */
static inline vec3 vec3_reflect(vec3 a, vec3 normal) {
    return vec3_add_scaled(a, normal, -2 * vec3_dot(a, normal));
}
static inline float vec3_length(vec3 a) {
    return sqrtf(vec3_dot(a, a));
}
static inline float vec3_distance(vec3 a, vec3 b) {
    return vec3_length(vec3_subtract(a, b));
}
/* A vector without length stays zero. */
static inline vec3 vec3_normalize(vec3 a) {
    float length = vec3_length(a);
    return length > 0 ? vec3_scale(a, 1 / length) : vec3_all(0);
}
#endif
