/* The faces and lines of a file, as its reader gave them. A builder cuts faces and shares vertices
 * by where they lie and how they look, so its meshes of two moments of one model need not match.
 * Two sketches do: they are blended corner by corner, and the meshes made here have a vertex for
 * each corner. */
#ifndef GEOMETRY_MESH_SKETCH_H
#define GEOMETRY_MESH_SKETCH_H
#include "geometry/base/digest.h"
#include "geometry/base/interval.h"
#include "geometry/mesh/builder.h"

/* A polygon, or a line through its corners. A line of one corner is a point. */
struct sketch_face {
    uint32_t corner_count, material;
    bool is_line;
};

struct sketch {
    double (*points)[3];
    struct corner *corners;      /* of one face after another */
    struct vertex_extra *extras; /* for each corner, in place of its pointer; or NULL */
    struct sketch_face *faces;
    struct material *materials;
    struct texture_store *textures; /* or NULL */
    size_t corner_count, face_count, line_corner_count, corner_capacity, extra_capacity,
        face_capacity;
    uint32_t material_count;
    bool has_normals, has_colors, has_coordinates, says_y_is_up;
};

/* What tells sketches apart, in a few bytes. */
struct sketch_summary {
    struct digest topology;    /* which points each face joins */
    struct digest look;        /* materials but for their maps, and which arrays a mesh needs */
    struct digest shape;       /* the places and normals of the corners */
    struct digest vertex_data; /* their colours and texture coordinates */
    size_t collapsed_count;    /* of triangles with no area, and steps of lines with no length */
    bool has_surface;          /* some triangle has area, or there is a line */
    struct interval bounds[3]; /* of the corners; empty without faces */
};

/* One moment between two sketches of the same topology, which may be one sketch. */
struct sketch_blend {
    const struct sketch *earlier, *later;
    double later_share;
    double radius;                /* of lines and points */
    const struct interval *range; /* if the colours hold a field: the values at a colormap's ends */
};

/* These are false, or NULL, if memory runs out. */
bool sketch_add_face(struct sketch *sketch, struct sketch_face face, const struct corner *corners);
bool sketch_summarize(const struct sketch *sketch, struct sketch_summary *summary);
void sketch_destroy(struct sketch *sketch); /* accepts NULL */

/* A mesh that borrows the textures of the earlier sketch. It has no triangles if none has any area.
 * On failure fills err, blaming `place`, and returns NULL. */
struct mesh *sketch_make_mesh(const struct sketch_blend *blend, struct place place,
                              struct error *err);
/* For a mesh made from a sketch of the same topology. These overwrite its positions and normals,
 * and its colours and texture coordinates, as far as it has them. */
void sketch_pose_shape(const struct sketch_blend *blend, struct mesh *mesh);
void sketch_pose_vertex_data(const struct sketch_blend *blend, struct mesh *mesh);
#endif
