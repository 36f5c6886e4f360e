/* Meshes with fewer triangles, through meshoptimizer. They keep the original's origin, bounds and
 * list of materials, so that framing and projected textures do not shift. */
#ifndef GEOMETRY_DETAIL_SIMPLIFY_H
#define GEOMETRY_DETAIL_SIMPLIFY_H
#include "geometry/mesh/mesh.h"

/* Collapses edges until the surface would move by more than `error`, in the mesh's units, or only
 * `triangle_count` are left. The borders of materials, colours and texture charts stay where they
 * are within that error, and triangles that emit stay exactly. NULL if memory runs out. */
struct mesh *simplify_mesh(const struct mesh *mesh, float error, uint32_t triangle_count);
/* The bounding box, in the material that covers most of the mesh. NULL if memory runs out. */
struct mesh *simplify_to_box(const struct mesh *mesh);

static inline bool triangle_emits(const struct mesh *mesh, uint32_t triangle) {
    return vec3_largest(mesh->materials[mesh->triangle_materials[triangle]].emission) > 0;
}
#endif
