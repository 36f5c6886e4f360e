/* Arrays of numbers in a glTF file's buffers. */
#ifndef GEOMETRY_IMPORT_GLTF_ACCESSORS_H
#define GEOMETRY_IMPORT_GLTF_ACCESSORS_H
#include "geometry/import/gltf/document.h"

enum component {
    COMPONENT_BYTE = 5120,
    COMPONENT_UNSIGNED_BYTE,
    COMPONENT_SHORT,
    COMPONENT_UNSIGNED_SHORT,
    COMPONENT_UNSIGNED_INT = 5125,
    COMPONENT_FLOAT
};

/* Sets of types, with a bit for each count of components. */
enum {
    TYPE_SCALAR = 1 << 1,
    TYPE_VEC2 = 1 << 2,
    TYPE_VEC3 = 1 << 3,
    TYPE_VEC4 = 1 << 4,
    TYPE_MAT4 = 1 << 16
};

/* All its elements are known to lie within its bytes. */
struct accessor {
    const json_t *object; /* for faults to blame */
    const char *bytes;
    size_t count, stride;
    size_t width; /* components in an element */
    enum component component;
    bool is_normalized;
    const float *times; /* its values as those of keys, once they have been checked */
};

/* The accessor that a member names, which must be of one of the types. NULL if the member is
 * absent, and on failure. */
struct accessor *gltf_accessor(struct gltf *gltf, const json_t *object, const char *key,
                               unsigned types);
/* Fails unless its components are unsigned whole numbers. Accepts NULL. */
bool gltf_check_whole(struct gltf *gltf, const struct accessor *accessor);

/* One component, as the number that it stands for. A float may be NaN or infinite. */
float accessor_number(const struct accessor *accessor, size_t index, size_t part);
uint32_t accessor_whole(const struct accessor *accessor, size_t index, size_t part);
/* The same, failing unless it is finite. */
float gltf_finite_number(struct gltf *gltf, const struct accessor *accessor, size_t index,
                         size_t part);

static inline vec3 accessor_triple(const struct accessor *accessor, size_t index) {
    return vec3_make(accessor_number(accessor, index, 0), accessor_number(accessor, index, 1),
                     accessor_number(accessor, index, 2));
}

static inline size_t component_size(enum component component) {
    return component <= COMPONENT_UNSIGNED_BYTE ? 1 : component <= COMPONENT_UNSIGNED_SHORT ? 2 : 4;
}
#endif
