/* The connected parts of a mesh, each of one material, and how thick they are. */
#ifndef GEOMETRY_MESH_PARTS_H
#define GEOMETRY_MESH_PARTS_H
#include "geometry/base/affine.h"
#include "geometry/mesh/mesh.h"

struct mesh_part {
    uint32_t first, count; /* among the sorted triangles */
    vec3 lower, upper;
    /* Both are by axis, so that they can be scaled: its area as seen along each, and the lengths of
     * its edges along each, times the angles by which they fold. */
    vec3 area, folds;
};

/* Starts zeroed. */
struct mesh_parts {
    struct mesh_part *items;
    uint32_t count;
    uint32_t *triangles;      /* sorted by part */
    uint32_t *triangle_parts; /* an index into `items` for each triangle */
};

/* Triangles join where they share the places of two corners. False if memory runs out. */
bool mesh_parts_find(struct mesh_parts *parts, const struct mesh *mesh);
void mesh_parts_clear(struct mesh_parts *parts);
/* Area over total mean curvature. To within half, that is the width of a ribbon, and the diameter
 * of a wire or a ball, however they are bent or divided. */
float mesh_part_width(const struct mesh_part *part, const struct affine *map);
#endif
