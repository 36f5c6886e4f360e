/* The Draco library, which has no C interface. */
#ifndef GEOMETRY_IMPORT_GLTF_DRACO_H
#define GEOMETRY_IMPORT_GLTF_DRACO_H
#ifdef __cplusplus
#include <cstddef>
#include <cstdint>
extern "C" {
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

struct draco_counts {
    size_t vertex_count, triangle_count;
};

struct draco_mesh;

/* What its header claims, from which the library takes memory. False unless the bytes begin as a
 * mesh of version 2.2 or later does. */
bool draco_peek(const char *bytes, size_t size, struct draco_counts *claimed);
/* NULL if it is damaged. */
struct draco_mesh *draco_decode(const char *bytes, size_t size, struct draco_counts *counts);
void draco_destroy(struct draco_mesh *mesh); /* accepts NULL */
/* These write little-endian numbers of 32 bits: three indices for each triangle, and `width`
 * floats for each vertex. Whole numbers are divided by `divisor`. False if there is no such
 * attribute. */
void draco_copy_indices(const struct draco_mesh *mesh, char *bytes);
bool draco_copy_attribute(const struct draco_mesh *mesh, uint32_t identifier, size_t width,
                          float divisor, char *bytes);

#ifdef __cplusplus
}
#endif
#endif
