#include "geometry/mesh/builder.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/mesh/outline.h"

#define NO_INDEX UINT32_MAX
#define MAX_COORDINATE 1e12

enum {
    ALPHA_STEP_COUNT = 32,
    /* How many vertices at one point are searched for a match. Without a bound the tip of a fine
     * cone would take quadratic time; a miss only costs a duplicate vertex. */
    MAX_SHARING_SEARCH = 16,
};

/* Slips that may come by the million, and so are reported once each. */
enum slip { SLIP_COLOR_RANGE, SLIP_BAD_NORMAL, SLIP_SHORT_FACE, SLIP_TANGLED_FACE, SLIP_COUNT };

struct point {
    double at[3];
    uint32_t newest_vertex;
};

struct vertex {
    struct corner corner;
    uint32_t older_vertex; /* at the same point */
};

struct builder {
    const struct place *place;
    struct messages *messages;
    struct error *err;
    bool is_reported[SLIP_COUNT];

    struct point *points;
    size_t point_count, point_capacity;
    struct vertex *vertices;
    size_t vertex_count, vertex_capacity;
    uint32_t (*triangles)[3];
    uint32_t *triangle_materials;
    size_t triangle_count, triangle_capacity, triangle_material_capacity;
    struct material *materials;
    size_t material_count, material_capacity;
    uint32_t painted_materials[ALPHA_STEP_COUNT + 1];
    bool has_normals, has_colors, has_coordinates;

    /* The open polygon, and room to cut it up. */
    struct corner *corners;
    double (*outline)[3];
    uint32_t (*pieces)[3];
    size_t corner_count, corner_capacity, outline_capacity, piece_capacity;
};

struct builder *builder_create(const struct place *place, struct messages *messages,
                               struct error *err) {
    struct builder *builder = malloc(sizeof *builder);
    if (!builder) {
        error_out_of_memory(err);
        return NULL;
    }
    *builder = (struct builder){.place = place, .messages = messages, .err = err};
    for (size_t step = 0; step <= ALPHA_STEP_COUNT; step++)
        builder->painted_materials[step] = NO_INDEX;
    return builder;
}

void builder_destroy(struct builder *builder) {
    if (!builder)
        return;
    free(builder->points);
    free(builder->vertices);
    free(builder->triangles);
    free(builder->triangle_materials);
    free(builder->materials);
    free(builder->corners);
    free(builder->outline);
    free(builder->pieces);
    free(builder);
}

static void report(struct builder *builder, enum slip slip, const char *text) {
    if (!builder->is_reported[slip])
        messages_add(builder->messages, MESSAGE_WARNING, *builder->place, "%s", text);
    builder->is_reported[slip] = true;
}

static bool is_below_limit(const struct builder *builder, size_t count, const char *things) {
    return count < BUILDER_MAX_COUNT ||
           error_set(builder->err, ERROR_INPUT, *builder->place,
                     "the mesh is over the limit of %d %s", BUILDER_MAX_COUNT, things);
}

bool builder_add_point(struct builder *builder, const double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (fabs(point[axis]) > MAX_COORDINATE)
            return error_set(builder->err, ERROR_INPUT, *builder->place,
                             "the coordinate %g is beyond the limit of %g", point[axis],
                             MAX_COORDINATE);
    if (!is_below_limit(builder, builder->point_count, "points"))
        return false;
    if (!ARRAY_RESERVE(builder->points, builder->point_capacity, builder->point_count + 1))
        return error_out_of_memory(builder->err);
    builder->points[builder->point_count++] =
        (struct point){{point[0], point[1], point[2]}, NO_INDEX};
    return true;
}

uint32_t builder_point_count(const struct builder *builder) {
    return (uint32_t)builder->point_count;
}

bool builder_add_material(struct builder *builder, struct material material, uint32_t *index) {
    if (!is_below_limit(builder, builder->material_count, "materials"))
        return false;
    if (!ARRAY_RESERVE(builder->materials, builder->material_capacity, builder->material_count + 1))
        return error_out_of_memory(builder->err);
    *index = (uint32_t)builder->material_count++;
    builder->materials[*index] = material;
    return true;
}

void builder_set_material(struct builder *builder, uint32_t index, struct material material) {
    assert(index < builder->material_count);
    builder->materials[index] = material;
}

bool builder_painted_material(struct builder *builder, float alpha, uint32_t *index) {
    long step = lroundf(alpha * ALPHA_STEP_COUNT);
    assert(step >= 0 && step <= ALPHA_STEP_COUNT);
    struct material painted = {.color = vec3_all(1),
                               .vertex_color_share = vec3_all(1),
                               .alpha = (float)step / ALPHA_STEP_COUNT};
    if (builder->painted_materials[step] == NO_INDEX &&
        !builder_add_material(builder, painted, &builder->painted_materials[step]))
        return false;
    *index = builder->painted_materials[step];
    return true;
}

vec3 builder_unit_normal(struct builder *builder, const double direction[3]) {
    double x = direction[0], y = direction[1], z = direction[2];
    double length = sqrt(x * x + y * y + z * z);
    if (!isfinite(length))
        report(builder, SLIP_BAD_NORMAL, "a normal is not finite; such faces are shaded flat");
    if (!isnormal(length))
        return vec3_all(0);
    return vec3_make((float)(x / length), (float)(y / length), (float)(z / length));
}

float builder_reflectance(struct builder *builder, double value) {
    if (value >= 0 && value <= 1)
        return (float)value;
    report(builder, SLIP_COLOR_RANGE, "a colour is outside 0 to 1; such colours are clamped");
    return value > 1 ? 1 : 0;
}

bool builder_add_corner(struct builder *builder, struct corner corner) {
    assert(corner.point < builder->point_count);
    if (builder->corner_count == BUILDER_MAX_CORNER_COUNT)
        return error_set(builder->err, ERROR_INPUT, *builder->place,
                         "a polygon is over the limit of %d corners", BUILDER_MAX_CORNER_COUNT);
    if (!ARRAY_RESERVE(builder->corners, builder->corner_capacity, builder->corner_count + 1))
        return error_out_of_memory(builder->err);
    builder->corners[builder->corner_count++] = corner;
    return true;
}

static bool has_area(const double a[3], const double b[3], const double c[3]) {
    double area[3];
    outline_area_vector(a, b, c, area);
    return area[0] != 0 || area[1] != 0 || area[2] != 0;
}

/* There must be room for one more vertex. */
static uint32_t find_or_add_vertex(struct builder *builder, const struct corner *corner) {
    struct point *point = &builder->points[corner->point];
    uint32_t index = point->newest_vertex;
    for (int tries = 0; tries < MAX_SHARING_SEARCH && index != NO_INDEX; tries++) {
        const struct vertex *vertex = &builder->vertices[index];
        if (vec3_equal(vertex->corner.normal, corner->normal) &&
            vec3_equal(vertex->corner.color, corner->color) &&
            vertex->corner.coordinates[0] == corner->coordinates[0] &&
            vertex->corner.coordinates[1] == corner->coordinates[1])
            return index;
        index = vertex->older_vertex;
    }
    builder->has_normals |= !vec3_equal(corner->normal, vec3_all(0));
    builder->has_coordinates |= corner->coordinates[0] != 0 || corner->coordinates[1] != 0;
    builder->vertices[builder->vertex_count] = (struct vertex){*corner, point->newest_vertex};
    point->newest_vertex = (uint32_t)builder->vertex_count++;
    return point->newest_vertex;
}

static bool add_triangle(struct builder *builder, const uint32_t piece[3], uint32_t material) {
    const struct corner *corners = builder->corners;
    if (!has_area(builder->points[corners[piece[0]].point].at,
                  builder->points[corners[piece[1]].point].at,
                  builder->points[corners[piece[2]].point].at))
        return true;
    size_t index = builder->triangle_count;
    if (!is_below_limit(builder, index, "triangles"))
        return false;
    if (!ARRAY_RESERVE(builder->triangles, builder->triangle_capacity, index + 1) ||
        !ARRAY_RESERVE(builder->triangle_materials, builder->triangle_material_capacity,
                       index + 1) ||
        !ARRAY_RESERVE(builder->vertices, builder->vertex_capacity, builder->vertex_count + 3))
        return error_out_of_memory(builder->err);
    for (int side = 0; side < 3; side++)
        builder->triangles[index][side] = find_or_add_vertex(builder, &corners[piece[side]]);
    builder->triangle_materials[index] = material;
    builder->triangle_count++;
    return true;
}

static void flatten_unless_all_have_normals(struct corner *corners, size_t count) {
    bool is_flat = false;
    for (size_t index = 0; index < count && !is_flat; index++)
        is_flat = vec3_equal(corners[index].normal, vec3_all(0));
    for (size_t index = 0; index < count && is_flat; index++)
        corners[index].normal = vec3_all(0);
}

static bool cut_into_pieces(struct builder *builder, size_t count) {
    if (!ARRAY_RESERVE(builder->outline, builder->outline_capacity, count) ||
        !ARRAY_RESERVE(builder->pieces, builder->piece_capacity, count))
        return error_out_of_memory(builder->err);
    for (size_t index = 0; index < count; index++)
        memcpy(builder->outline[index], builder->points[builder->corners[index].point].at,
               sizeof *builder->outline);
    enum outline_result result =
        outline_triangulate(builder->outline, (uint32_t)count, builder->pieces);
    if (result == OUTLINE_TOO_INTRICATE)
        return error_set(builder->err, ERROR_INPUT, *builder->place,
                         "a polygon of %zu corners is too tangled to fill; export it as triangles",
                         count);
    if (result == OUTLINE_TANGLED)
        report(builder, SLIP_TANGLED_FACE, "a polygon crosses itself; it may be filled wrongly");
    return result != OUTLINE_OUT_OF_MEMORY || error_out_of_memory(builder->err);
}

bool builder_close_polygon(struct builder *builder, uint32_t material) {
    assert(material < builder->material_count);
    size_t count = builder->corner_count;
    builder->corner_count = 0;
    if (count < 3) {
        report(builder, SLIP_SHORT_FACE, "a face has fewer than 3 corners; such faces are skipped");
        return true;
    }
    builder->has_colors |= vec3_largest(builder->materials[material].vertex_color_share) > 0;
    flatten_unless_all_have_normals(builder->corners, count);
    if (count == 3)
        return add_triangle(builder, (const uint32_t[3]){0, 1, 2}, material);
    if (!cut_into_pieces(builder, count))
        return false;
    for (size_t index = 0; index < count - 2; index++)
        if (!add_triangle(builder, builder->pieces[index], material))
            return false;
    return true;
}

/* An axis is recentred only where the mesh lies further from zero than it is large. Otherwise that
 * would gain under two bits, and spoil round coordinates and fine detail near zero. */
static void choose_origin(const struct builder *builder, double origin[3]) {
    double lower[3] = {INFINITY, INFINITY, INFINITY}, upper[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t index = 0; index < builder->point_count; index++) {
        const struct point *point = &builder->points[index];
        for (int axis = 0; axis < 3 && point->newest_vertex != NO_INDEX; axis++) {
            lower[axis] = point->at[axis] < lower[axis] ? point->at[axis] : lower[axis];
            upper[axis] = point->at[axis] > upper[axis] ? point->at[axis] : upper[axis];
        }
    }
    double size = fmax(upper[0] - lower[0], fmax(upper[1] - lower[1], upper[2] - lower[2]));
    for (int axis = 0; axis < 3; axis++) {
        double centre = (lower[axis] + upper[axis]) / 2;
        origin[axis] = fabs(centre) > size ? centre : 0;
    }
}

static vec3 position_in(const struct mesh *mesh, const struct builder *builder, uint32_t vertex) {
    const double *at = builder->points[builder->vertices[vertex].corner.point].at;
    return vec3_make((float)(at[0] - mesh->origin[0]), (float)(at[1] - mesh->origin[1]),
                     (float)(at[2] - mesh->origin[2]));
}

static bool survives_rounding(const struct mesh *mesh, const struct builder *builder,
                              const uint32_t triangle[3]) {
    double rounded[3][3];
    for (int side = 0; side < 3; side++) {
        vec3 position = position_in(mesh, builder, triangle[side]);
        for (int axis = 0; axis < 3; axis++)
            rounded[side][axis] = position.axis[axis];
    }
    return has_area(rounded[0], rounded[1], rounded[2]);
}

static void copy_vertex(struct mesh *mesh, const struct builder *builder, uint32_t vertex) {
    vec3 position = position_in(mesh, builder, vertex);
    mesh->lower = vec3_min(mesh->lower, position);
    mesh->upper = vec3_max(mesh->upper, position);
    mesh->positions[mesh->vertex_count] = position;
    if (mesh->normals)
        mesh->normals[mesh->vertex_count] = builder->vertices[vertex].corner.normal;
    if (mesh->colors)
        mesh->colors[mesh->vertex_count] = builder->vertices[vertex].corner.color;
    if (mesh->coordinates)
        memcpy(mesh->coordinates[mesh->vertex_count], builder->vertices[vertex].corner.coordinates,
               sizeof *mesh->coordinates);
    mesh->vertex_count++;
}

/* Closes up the triangles in place, and copies vertices and materials as they are first used.
 * The two maps hold each one's new index plus one, or zero until then. */
static void keep_what_is_used(struct mesh *mesh, const struct builder *builder,
                              uint32_t *vertex_map, uint32_t *material_map) {
    for (size_t index = 0; index < builder->triangle_count; index++) {
        if (!survives_rounding(mesh, builder, mesh->triangles[index]))
            continue;
        for (int side = 0; side < 3; side++) {
            uint32_t vertex = mesh->triangles[index][side];
            if (!vertex_map[vertex]) {
                copy_vertex(mesh, builder, vertex);
                vertex_map[vertex] = mesh->vertex_count;
            }
            mesh->triangles[mesh->triangle_count][side] = vertex_map[vertex] - 1;
        }
        uint32_t material = mesh->triangle_materials[index];
        if (!material_map[material]) {
            mesh->materials[mesh->material_count++] = builder->materials[material];
            material_map[material] = mesh->material_count;
        }
        mesh->triangle_materials[mesh->triangle_count++] = material_map[material] - 1;
    }
}

static bool allocate_arrays(struct mesh *mesh, const struct builder *builder) {
    mesh->positions = array_create(builder->vertex_count + 1, sizeof *mesh->positions);
    mesh->materials = array_create(builder->material_count, sizeof *mesh->materials);
    if (builder->has_normals)
        mesh->normals = array_create(builder->vertex_count, sizeof *mesh->normals);
    if (builder->has_colors)
        mesh->colors = array_create(builder->vertex_count, sizeof *mesh->colors);
    if (builder->has_coordinates)
        mesh->coordinates = array_create(builder->vertex_count, sizeof *mesh->coordinates);
    return mesh->positions && (mesh->coordinates || !builder->has_coordinates) && mesh->materials &&
           (mesh->normals || !builder->has_normals) && (mesh->colors || !builder->has_colors);
}

static bool fill_mesh(struct mesh *mesh, struct builder *builder) {
    *mesh = (struct mesh){.lower = vec3_all(INFINITY),
                          .upper = vec3_all(-INFINITY),
                          .triangles = builder->triangles,
                          .triangle_materials = builder->triangle_materials};
    builder->triangles = NULL;
    builder->triangle_materials = NULL;
    uint32_t *maps = array_create(builder->vertex_count + builder->material_count, sizeof *maps);
    if (!maps || !allocate_arrays(mesh, builder)) {
        free(maps);
        return error_out_of_memory(builder->err);
    }
    choose_origin(builder, mesh->origin);
    keep_what_is_used(mesh, builder, maps, maps + builder->vertex_count);
    free(maps);
    return mesh->triangle_count > 0 ||
           error_set(builder->err, ERROR_INPUT, (struct place){builder->place->file, 0},
                     "no face has any area");
}

struct mesh *builder_finish(struct builder *builder) {
    struct mesh *mesh = malloc(sizeof *mesh);
    if (!mesh) {
        error_out_of_memory(builder->err);
        return NULL;
    }
    if (fill_mesh(mesh, builder))
        return mesh;
    mesh_destroy(mesh);
    return NULL;
}
