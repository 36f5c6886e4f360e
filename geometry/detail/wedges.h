/* A mesh as the simplifier must see it. meshoptimizer knows only positions, and preserves a line
 * across which the indices differ. So corners at one place share an index, a wedge, exactly where
 * their triangles may merge. Normals do not part them, or a faceted mesh could not be simplified.
 */
#ifndef GEOMETRY_DETAIL_WEDGES_H
#define GEOMETRY_DETAIL_WEDGES_H
#include <stddef.h>

#include "geometry/mesh/mesh.h"

struct wedge {
    vec3 position;
    uint32_t point;    /* the same for vertices that differ at most in their normals */
    uint32_t triangle; /* one that it belongs to; the others are like it */
    uint32_t older;    /* the last wedge made at the point before it */
};

/* Starts zeroed but for the first field. */
struct wedges {
    const bool *is_kept; /* by triangle, or NULL; those that emit are always kept */
    struct wedge *items;
    size_t count, capacity;
    uint32_t *corners; /* three wedges for each triangle that is not kept */
    size_t corner_count;
    uint32_t *first_vertices, *next_vertices; /* a list of the vertices at each point */
};

/* False if memory runs out. */
bool wedges_build(struct wedges *wedges, const struct mesh *mesh);
void wedges_clear(struct wedges *wedges);
/* The vertex of the mesh that best serves this wedge in a new triangle with this normal. */
uint32_t wedges_vertex(const struct wedges *wedges, const struct mesh *mesh, uint32_t wedge,
                       vec3 face_normal);

/* Whether the triangle must stay exactly as it is. */
static inline bool wedges_keep(const struct wedges *wedges, const struct mesh *mesh,
                               uint32_t triangle) {
    return (wedges->is_kept && wedges->is_kept[triangle]) ||
           vec3_largest(mesh->materials[mesh->triangle_materials[triangle]].emission) > 0;
}

/* Twice the area, along the front's normal. */
static inline vec3 triangle_area_vector(vec3 first, vec3 second, vec3 third) {
    return vec3_cross(vec3_subtract(second, first), vec3_subtract(third, first));
}
#endif
