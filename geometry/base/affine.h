/* Affine maps in single precision, for hot loops near the scene's origin. */
#ifndef GEOMETRY_BASE_AFFINE_H
#define GEOMETRY_BASE_AFFINE_H
#include "geometry/base/transform.h"
#include "geometry/base/vector.h"

struct affine {
    vec3 column[3];
    vec3 translation;
};

static inline struct affine affine_from_transform(const struct transform *transform) {
    struct affine map;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            map.column[column].axis[row] = (float)transform->row[row][column];
        map.translation.axis[row] = (float)transform->row[row][3];
    }
    return map;
}

static inline vec3 affine_direction(const struct affine *map, vec3 direction) {
    vec3 sum = vec3_scale(map->column[0], direction.x);
    sum = vec3_add_scaled(sum, map->column[1], direction.y);
    return vec3_add_scaled(sum, map->column[2], direction.z);
}

static inline vec3 affine_point(const struct affine *map, vec3 point) {
    return vec3_add(affine_direction(map, point), map->translation);
}

/* The transpose of the linear part. That of an inverse map carries normals. */
static inline vec3 affine_transposed(const struct affine *map, vec3 direction) {
    return vec3_make(vec3_dot(map->column[0], direction), vec3_dot(map->column[1], direction),
                     vec3_dot(map->column[2], direction));
}

/* A right-handed orthonormal frame at `origin` whose third axis is `normal` (Duff et al. 2017). */
static inline struct affine affine_about(vec3 origin, vec3 normal) {
    float sign = copysignf(1, normal.z);
    float scale = -1 / (sign + normal.z);
    float mixed = normal.x * normal.y * scale;
    vec3 first = vec3_make(1 + sign * normal.x * normal.x * scale, sign * mixed, -sign * normal.x);
    vec3 second = vec3_make(mixed, sign + normal.y * normal.y * scale, -normal.y);
    return (struct affine){{first, second, normal}, origin};
}

static inline struct affine affine_blend(const struct affine *from, const struct affine *to,
                                         float share) {
    struct affine map = {.translation = vec3_blend(from->translation, to->translation, share)};
    for (int axis = 0; axis < 3; axis++)
        map.column[axis] = vec3_blend(from->column[axis], to->column[axis], share);
    return map;
}

static inline bool affine_equal(const struct affine *first, const struct affine *second) {
    bool same = vec3_equal(first->translation, second->translation);
    for (int axis = 0; axis < 3; axis++)
        same = same && vec3_equal(first->column[axis], second->column[axis]);
    return same;
}

static inline struct affine affine_without_scale(const struct affine *map) {
    vec3 first = vec3_normalize(map->column[0]);
    vec3 third = vec3_normalize(vec3_cross(first, map->column[1]));
    return (struct affine){{first, vec3_cross(third, first), third}, map->translation};
}
#endif
