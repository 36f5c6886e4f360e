/* The triangles of one glTF primitive and the attributes of its vertices, compressed or not. */
#ifndef GEOMETRY_IMPORT_GLTF_PRIMITIVE_H
#define GEOMETRY_IMPORT_GLTF_PRIMITIVE_H
#include "geometry/import/gltf/accessors.h"

/* Primitives may share one long list of vertices, so each keeps only those that it uses. */
struct primitive {
    const json_t *object;
    size_t element_count;  /* of each attribute */
    const uint32_t *faces; /* as in struct asset_mesh, and kept by the asset */
    size_t face_number_count;
    uint32_t *elements; /* for each vertex, its place in the attributes */
    size_t vertex_count;
    struct draco_mesh *draco;
};

/* Leaves it without faces if it is points or lines. Close it even if this fails. */
bool primitive_open(struct gltf *gltf, const json_t *object, struct primitive *primitive);
void primitive_close(struct primitive *primitive);
/* NULL if it has no such attribute, and on failure. */
const struct accessor *primitive_attribute(struct gltf *gltf, const struct primitive *primitive,
                                           const char *name, unsigned types);
/* The same for a member of one of its morph targets. */
const struct accessor *primitive_shifts(struct gltf *gltf, const struct primitive *primitive,
                                        const json_t *target, const char *name);
#endif
