/* Collects points, materials and polygons from any source, and makes a mesh of them. */
#ifndef GEOMETRY_MESH_BUILDER_H
#define GEOMETRY_MESH_BUILDER_H
#include "geometry/base/messages.h"
#include "geometry/mesh/mesh.h"

enum { BUILDER_MAX_COUNT = 1000000000, BUILDER_MAX_CORNER_COUNT = 200000 };
#define RADIUS_ADVICE "; 'radius R' or --radius draws points and lines"
#define BUILDER_MAX_TEXTURE_COORDINATE 1e9 /* a float this large has long lost its fraction */

struct corner {
    uint32_t point;       /* the number of a point already added */
    vec3 normal;          /* from builder_unit_normal; one zero makes the whole polygon flat */
    vec3 color;           /* linear; counts only under a material with a vertex_color_share */
    float coordinates[2]; /* in texture space, from builder_corner_coordinate */
    const struct vertex_extra *extra; /* borrowed until its polygon is closed; or NULL */
};

struct builder;
struct sketch;

/* Reports to `messages` and `err`, blaming whatever `place` holds at the time; it borrows all
 * three. Every function here that fails fills that `err`. */
struct builder *builder_create(const struct place *place, struct messages *messages,
                               struct error *err);
void builder_destroy(struct builder *builder); /* accepts NULL */

/* Points are numbered from 0 in the order added. The coordinates must be finite. */
bool builder_add_point(struct builder *builder, const double point[3]);
/* Adds the point only if there is none at that very place, and gives its number. */
bool builder_share_point(struct builder *builder, const double point[3], uint32_t *index);
uint32_t builder_point_count(const struct builder *builder);
/* Valid until another is added. */
const double *builder_point(const struct builder *builder, uint32_t index);

bool builder_add_material(struct builder *builder, struct material material, uint32_t *index);
void builder_set_material(struct builder *builder, uint32_t index, struct material material);
/* The polygons that follow get a copy of their material that has these groups, unless it is NULL.
 */
void builder_set_groups(struct builder *builder, const struct group *groups);
/* The builder, and then the mesh, owns them. At most once. */
void builder_give_textures(struct builder *builder, struct texture_store *textures);
/* The white material that shows the corners' colours, with an opacity near `alpha` (0..1). */
bool builder_vertex_color_material(struct builder *builder, float alpha, uint32_t *index);

/* Zero, for flat shading, if the direction has no length or is not finite. */
vec3 builder_unit_normal(struct builder *builder, const double direction[3]);
/* Clamps to 0..1, with a warning. */
float builder_reflectance(struct builder *builder, double value);
/* A texture coordinate, or zero for one that is not finite or too large to mean anything. */
static inline float builder_coordinate(double value) {
    return fabs(value) < BUILDER_MAX_TEXTURE_COORDINATE ? (float)value : 0;
}

/* The same, for a corner. Never quite zero, as a face with only zeros is taken to have none. */
static inline float builder_corner_coordinate(double value) {
    float coordinate = builder_coordinate(value);
    return value == 0 ? 0x1p-60f : coordinate;
}

/* A polygon is its corners, counter-clockwise, and then a call to close it. */
bool builder_add_corner(struct builder *builder, struct corner corner);
/* The same for a reader's inner loop: a corner of zeros, to be filled in before the next call. */
struct corner *builder_new_corner(struct builder *builder, uint32_t point);
bool builder_close_polygon(struct builder *builder, uint32_t material);

/* The mesh, which the caller owns, or NULL. After this the builder can only be destroyed. */
struct mesh *builder_finish(struct builder *builder);

/* Before any polygon. The builder then gives a sketch in place of a mesh, which may be empty. */
bool builder_begin_sketch(struct builder *builder, bool takes_lines);
/* Points without faces are an empty model only if they are drawn: the file may be cut short. */
bool builder_may_lack_faces(const struct builder *builder, size_t point_count);
bool builder_takes_lines(const struct builder *builder);
/* Only if it does: ends a line through the corners, or a point if there is one. */
bool builder_close_line(struct builder *builder, uint32_t material);
/* The caller owns it. After this the builder can only be destroyed. */
struct sketch *builder_finish_sketch(struct builder *builder);
#endif
