/* What a builder has collected, and the last step that makes a mesh of it. */
#ifndef GEOMETRY_MESH_ASSEMBLY_H
#define GEOMETRY_MESH_ASSEMBLY_H
#include "geometry/mesh/mesh.h"
#include "geometry/mesh/outline.h"

struct assembly {
    struct mesh *mesh; /* whole but for its origin, bounds and positions */
    double (*points)[3];
    uint32_t *vertex_points; /* the point at which each vertex lies */
};

/* Rounds the points to the mesh's positions, and drops the triangles that this flattens, with all
 * that is left unused. There may then be no triangles. False if memory runs out. */
bool assembly_finish(const struct assembly *assembly);

/* Its parts, for a mesh that is made in another way. */
void assembly_choose_origin(const double lower[3], const double upper[3], double origin[3]);
bool triangle_survives_rounding(const struct mesh *mesh, const uint32_t triangle[3]);
bool assembly_keep_used_materials(struct mesh *mesh); /* in the order of first use */

static inline bool triangle_has_area(const double a[3], const double b[3], const double c[3]) {
    double area[3];
    outline_area_vector(a, b, c, area);
    return area[0] != 0 || area[1] != 0 || area[2] != 0;
}
#endif
