/* A triangle mesh in its own coordinates. Read-only once made. */
#ifndef GEOMETRY_MESH_MESH_H
#define GEOMETRY_MESH_MESH_H
#include <stdint.h>

#include "geometry/material/material.h"
#include "geometry/mesh/colormap.h"

struct texture_store;

enum { MESH_COORDINATE_SET_COUNT = 4 };

/* What only some files give a vertex. All zeros stand for none of it. */
struct vertex_extra {
    float coordinates[MESH_COORDINATE_SET_COUNT - 1][2]; /* the sets after the first */
    vec3 tangent;       /* unit, toward the right of a normal map */
    float handedness;   /* its top lies toward this times the normal cross the tangent */
    float transparency; /* 1 - alpha */
    uint32_t source_mesh, source_vertex; /* in the file, for whatever deforms it */
};

struct mesh {
    /* A point of the file is origin + position, so that map coordinates keep their precision. */
    double origin[3];
    vec3 lower, upper; /* bounds of the positions that triangles use */
    uint32_t vertex_count, triangle_count, material_count; /* each at least 1 */
    vec3 *positions; /* finite; one spare item follows, since the ray tracer reads 16 bytes */
    vec3 *normals;   /* per vertex: unit, or zero for a flat-shaded face; NULL if all are flat */
    vec3 *colors;    /* per vertex, linear; or NULL */
    const struct colormap *colormap; /* borrowed; if there is one, `colors` are places on it */
    /* Per vertex, in texture space; all zero for a face with none; or NULL. */
    float (*coordinates)[2];
    struct vertex_extra *extras;  /* per vertex; or NULL */
    uint32_t (*triangles)[3];     /* counter-clockwise from the front */
    uint32_t *triangle_materials; /* an index into `materials` for each triangle */
    struct material *materials;
    struct texture_store *textures; /* owns the materials' maps; NULL in a mesh that borrows them */
    const struct mesh *rest; /* what a posed mesh was made from, so that maps stick; or NULL */
    bool says_y_is_up;       /* its file does, and the positions are still in the file's axes */
    bool is_sphere;          /* the prototype of radius 0.5, whose light has a closed form */
};

/* The colour of a blend of the vertices' `colors`. */
static inline vec3 mesh_shown_color(const struct mesh *mesh, vec3 blend) {
    return mesh->colormap ? colormap_color(mesh->colormap, blend) : blend;
}

void mesh_destroy(struct mesh *mesh); /* accepts NULL */

/* Twice the triangle's area, along its front normal. */
static inline vec3 mesh_triangle_normal(const struct mesh *mesh, uint32_t triangle) {
    const uint32_t *corners = mesh->triangles[triangle];
    vec3 first = mesh->positions[corners[0]];
    return vec3_cross(vec3_subtract(mesh->positions[corners[1]], first),
                      vec3_subtract(mesh->positions[corners[2]], first));
}

/* Of values for each vertex. `u` and `v` are the weights of the second and third corners. */
static inline vec3 mesh_interpolate(const struct mesh *mesh, const vec3 *values, uint32_t triangle,
                                    float u, float v) {
    const uint32_t *corners = mesh->triangles[triangle];
    vec3 first = values[corners[0]];
    return vec3_add_scaled(vec3_blend(first, values[corners[1]], u),
                           vec3_subtract(values[corners[2]], first), v);
}
#endif
