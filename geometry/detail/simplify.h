/* Meshes with fewer triangles, through meshoptimizer. They keep the original's origin, bounds and
 * list of materials, so that framing and projected textures do not shift. */
#ifndef GEOMETRY_DETAIL_SIMPLIFY_H
#define GEOMETRY_DETAIL_SIMPLIFY_H
#include "geometry/mesh/mesh.h"

/* Collapses edges until the surface would move by more than `error`, in the mesh's units, or only
 * `triangle_count` are left. The borders of materials, colours and texture charts stay where they
 * are within that error, and triangles that emit stay exactly. NULL if memory runs out. */
struct mesh *simplify_mesh(const struct mesh *mesh, float error, uint32_t triangle_count);
/* The same, but with every vertex left in its place in the arrays, so that whatever deforms the
 * mesh can deform the result. `is_kept` marks more triangles that stay exactly, or is NULL. */
struct mesh *simplify_triangles(const struct mesh *mesh, const bool *is_kept, float error,
                                uint32_t triangle_count);
/* The bounding box, in the material that covers most of the mesh. NULL if memory runs out. */
struct mesh *simplify_to_box(const struct mesh *mesh);
#endif
