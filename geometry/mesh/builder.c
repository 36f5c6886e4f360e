#include "geometry/mesh/builder.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/mesh/assembly.h"
#include "geometry/mesh/sketch.h"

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

/* A material within a nest of groups. It gets its values last, since the original's may change. */
struct material_copy {
    const struct group *groups;
    uint32_t original, index;
};

struct builder {
    const struct place *place;
    struct messages *messages;
    struct error *err;
    bool is_reported[SLIP_COUNT];

    /* Its arrays grow in place. Those of a vertex's attributes begin when they are first needed. */
    struct assembly assembly;
    uint32_t *newest_vertices; /* at each point */
    uint32_t *older_vertices;  /* of each vertex, at the same point */
    size_t point_count, point_capacity, vertex_capacity, triangle_capacity, material_capacity;
    uint32_t vertex_color_materials[ALPHA_STEP_COUNT + 1];
    /* A hash table of points plus one, for builder_share_point. Its size is a power of two. */
    uint32_t *shared_points;
    size_t shared_size;

    const struct group *groups;
    struct material_copy *copies;
    size_t copy_count, copy_capacity, latest_copy;

    struct sketch *sketch; /* if there is one, it takes the faces */
    bool takes_lines;

    /* The open polygon, and room to cut it up. */
    struct corner *corners;
    double (*outline)[3];
    uint32_t (*pieces)[3];
    size_t corner_count, corner_capacity;
};

struct builder *builder_create(const struct place *place, struct messages *messages,
                               struct error *err) {
    struct builder *builder = malloc(sizeof *builder);
    struct mesh *mesh = calloc(1, sizeof *mesh);
    if (!builder || !mesh) {
        free(builder);
        free(mesh);
        error_out_of_memory(err);
        return NULL;
    }
    *builder =
        (struct builder){.place = place, .messages = messages, .err = err, .assembly.mesh = mesh};
    for (size_t step = 0; step <= ALPHA_STEP_COUNT; step++)
        builder->vertex_color_materials[step] = NO_INDEX;
    return builder;
}

static void free_search_tables(struct builder *builder) {
    free(builder->newest_vertices);
    free(builder->older_vertices);
    free(builder->shared_points);
    builder->newest_vertices = builder->older_vertices = builder->shared_points = NULL;
}

void builder_destroy(struct builder *builder) {
    if (!builder)
        return;
    mesh_destroy(builder->assembly.mesh);
    sketch_destroy(builder->sketch);
    free(builder->assembly.points);
    free(builder->assembly.vertex_points);
    free_search_tables(builder);
    free(builder->copies);
    free(builder->corners);
    free(builder->outline);
    free(builder->pieces);
    free(builder);
}

/* For arrays that share one capacity. */
#define RESIZE(builder, items, count) resize(builder, (void *)&(items), count, sizeof *(items))

static bool resize(struct builder *builder, void *items_address, size_t count, size_t item_size) {
    size_t capacity = 0;
    return array_grow(items_address, &capacity, count, item_size) ||
           error_out_of_memory(builder->err);
}

static size_t grown(size_t capacity) {
    return 2 * capacity + 64;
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
    if (builder->point_count == builder->point_capacity) {
        size_t capacity = grown(builder->point_capacity);
        if (!RESIZE(builder, builder->assembly.points, capacity) ||
            !RESIZE(builder, builder->newest_vertices, capacity))
            return false;
        builder->point_capacity = capacity;
    }
    for (int axis = 0; axis < 3; axis++)
        builder->assembly.points[builder->point_count][axis] = point[axis];
    builder->newest_vertices[builder->point_count++] = NO_INDEX;
    return true;
}

/* The slot that holds the point, or else the empty one where it belongs. */
static uint32_t *find_shared(const struct builder *builder, const double point[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        double value = point[axis] + 0.0; /* makes -0 into 0 */
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        uint32_t *slot = &builder->shared_points[hash & (builder->shared_size - 1)];
        const double *held = *slot ? builder->assembly.points[*slot - 1] : point;
        if (held[0] == point[0] && held[1] == point[1] && held[2] == point[2])
            return slot;
    }
}

bool builder_share_point(struct builder *builder, const double point[3], uint32_t *index) {
    if (2 * builder->point_count >= builder->shared_size) {
        size_t size = 64;
        while (size <= 2 * builder->point_count)
            size *= 4;
        free(builder->shared_points);
        builder->shared_points = array_create(size, sizeof *builder->shared_points);
        builder->shared_size = builder->shared_points ? size : 0;
        if (!builder->shared_points)
            return error_out_of_memory(builder->err);
        for (uint32_t held = 0; held < builder->point_count; held++)
            *find_shared(builder, builder->assembly.points[held]) = held + 1;
    }
    uint32_t *slot = find_shared(builder, point);
    if (!*slot) {
        if (!builder_add_point(builder, point))
            return false;
        *slot = (uint32_t)builder->point_count;
    }
    *index = *slot - 1;
    return true;
}

uint32_t builder_point_count(const struct builder *builder) {
    return (uint32_t)builder->point_count;
}

const double *builder_point(const struct builder *builder, uint32_t index) {
    assert(index < builder->point_count);
    return builder->assembly.points[index];
}

bool builder_add_material(struct builder *builder, struct material material, uint32_t *index) {
    struct mesh *mesh = builder->assembly.mesh;
    if (!is_below_limit(builder, mesh->material_count, "materials"))
        return false;
    if (!ARRAY_RESERVE(mesh->materials, builder->material_capacity, mesh->material_count + 1))
        return error_out_of_memory(builder->err);
    *index = mesh->material_count++;
    mesh->materials[*index] = material;
    return true;
}

void builder_set_material(struct builder *builder, uint32_t index, struct material material) {
    assert(index < builder->assembly.mesh->material_count);
    builder->assembly.mesh->materials[index] = material;
}

void builder_give_textures(struct builder *builder, struct texture_store *textures) {
    assert(!builder->assembly.mesh->textures);
    builder->assembly.mesh->textures = textures;
}

bool builder_vertex_color_material(struct builder *builder, float alpha, uint32_t *index) {
    long step = lrintf(alpha * ALPHA_STEP_COUNT);
    assert(step >= 0 && step <= ALPHA_STEP_COUNT);
    struct material colored = material_default();
    colored.color = colored.vertex_color_share = vec3_all(1);
    colored.alpha = (float)step / ALPHA_STEP_COUNT;
    if (builder->vertex_color_materials[step] == NO_INDEX &&
        !builder_add_material(builder, colored, &builder->vertex_color_materials[step]))
        return false;
    *index = builder->vertex_color_materials[step];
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

static bool make_room_for_corner(struct builder *builder) {
    if (builder->corner_count == BUILDER_MAX_CORNER_COUNT)
        return error_set(builder->err, ERROR_INPUT, *builder->place,
                         "a polygon is over the limit of %d corners", BUILDER_MAX_CORNER_COUNT);
    size_t capacity = grown(builder->corner_capacity);
    capacity = capacity < BUILDER_MAX_CORNER_COUNT ? capacity : BUILDER_MAX_CORNER_COUNT;
    if (!RESIZE(builder, builder->corners, capacity) ||
        !RESIZE(builder, builder->outline, capacity) || !RESIZE(builder, builder->pieces, capacity))
        return false;
    builder->corner_capacity = capacity;
    return true;
}

struct corner *builder_new_corner(struct builder *builder, uint32_t point) {
    assert(point < builder->point_count);
    if (builder->corner_count == builder->corner_capacity && !make_room_for_corner(builder))
        return NULL;
    struct corner *corner = &builder->corners[builder->corner_count++];
    *corner = (struct corner){.point = point};
    return corner;
}

bool builder_add_corner(struct builder *builder, struct corner corner) {
    struct corner *added = builder_new_corner(builder, corner.point);
    if (added)
        *added = corner;
    return added != NULL;
}

static bool make_room_for_triangle(struct builder *builder) {
    struct mesh *mesh = builder->assembly.mesh;
    if (mesh->triangle_count == builder->triangle_capacity) {
        size_t capacity = grown(builder->triangle_capacity);
        if (!RESIZE(builder, mesh->triangles, capacity) ||
            !RESIZE(builder, mesh->triangle_materials, capacity))
            return false;
        builder->triangle_capacity = capacity;
    }
    if (mesh->vertex_count + (size_t)3 > builder->vertex_capacity) {
        size_t capacity = grown(builder->vertex_capacity);
        if (!RESIZE(builder, builder->assembly.vertex_points, capacity) ||
            !RESIZE(builder, builder->older_vertices, capacity) ||
            (mesh->normals && !RESIZE(builder, mesh->normals, capacity)) ||
            (mesh->colors && !RESIZE(builder, mesh->colors, capacity)) ||
            (mesh->extras && !RESIZE(builder, mesh->extras, capacity)) ||
            (mesh->coordinates && !RESIZE(builder, mesh->coordinates, capacity)))
            return false;
        builder->vertex_capacity = capacity;
    }
    return is_below_limit(builder, mesh->triangle_count, "triangles");
}

static const struct vertex_extra *extra_of(const struct corner *corner) {
    static const struct vertex_extra none = {0};
    return corner->extra ? corner->extra : &none;
}

/* By their bytes, which at worst keeps a vertex with a -0 apart. */
static bool are_same_extras(const void *first, const void *second) {
    return memcmp(first, second, sizeof(struct vertex_extra)) == 0;
}

static bool is_vertex_of(const struct mesh *mesh, uint32_t vertex, const struct corner *corner) {
    return (!mesh->normals || vec3_equal(mesh->normals[vertex], corner->normal)) &&
           (!mesh->colors || vec3_equal(mesh->colors[vertex], corner->color)) &&
           (!mesh->extras || are_same_extras(&mesh->extras[vertex], extra_of(corner))) &&
           (!mesh->coordinates || (mesh->coordinates[vertex][0] == corner->coordinates[0] &&
                                   mesh->coordinates[vertex][1] == corner->coordinates[1]));
}

/* There must be room for one more vertex. */
static inline uint32_t find_or_add_vertex(struct builder *builder, const struct corner *corner) {
    struct mesh *mesh = builder->assembly.mesh;
    uint32_t *newest = &builder->newest_vertices[corner->point], vertex = *newest;
    for (int tries = 0; tries < MAX_SHARING_SEARCH && vertex != NO_INDEX; tries++) {
        if (is_vertex_of(mesh, vertex, corner))
            return vertex;
        vertex = builder->older_vertices[vertex];
    }
    vertex = mesh->vertex_count++;
    builder->assembly.vertex_points[vertex] = corner->point;
    builder->older_vertices[vertex] = *newest;
    *newest = vertex;
    if (mesh->normals)
        mesh->normals[vertex] = corner->normal;
    if (mesh->colors)
        mesh->colors[vertex] = corner->color;
    if (mesh->coordinates)
        memcpy(mesh->coordinates[vertex], corner->coordinates, sizeof *mesh->coordinates);
    if (mesh->extras)
        mesh->extras[vertex] = *extra_of(corner);
    return vertex;
}

static bool add_triangle(struct builder *builder, const uint32_t piece[3], uint32_t material) {
    struct mesh *mesh = builder->assembly.mesh;
    const struct corner *corners = builder->corners;
    double(*points)[3] = builder->assembly.points;
    if (!triangle_has_area(points[corners[piece[0]].point], points[corners[piece[1]].point],
                           points[corners[piece[2]].point]))
        return true;
    if (!make_room_for_triangle(builder))
        return false;
    for (int side = 0; side < 3; side++)
        mesh->triangles[mesh->triangle_count][side] =
            find_or_add_vertex(builder, &corners[piece[side]]);
    mesh->triangle_materials[mesh->triangle_count++] = material;
    return true;
}

/* What a polygon's vertices must be able to hold. */
struct needs {
    bool normals, colors, coordinates, extras;
};

/* Clears what does not count, so that it keeps no vertices apart. A material with a colour map has
 * a vertex_color_share even where there are no vertex colours. */
static struct needs settle_corners(struct corner *corners, size_t count,
                                   const struct material *material) {
    bool has_vertex_colors = vec3_largest(material->vertex_color_share) > 0;
    struct needs needs = {.normals = true, .colors = has_vertex_colors && !material->maps};
    for (size_t index = 0; index < count; index++) {
        const struct corner *corner = &corners[index];
        needs.normals = needs.normals && !vec3_equal(corner->normal, vec3_all(0));
        needs.colors |= has_vertex_colors && !vec3_equal(corner->color, vec3_all(1));
        needs.extras |= corner->extra != NULL;
        needs.coordinates |= corner->coordinates[0] != 0 || corner->coordinates[1] != 0;
    }
    for (size_t index = 0; index < count; index++) {
        if (!needs.normals)
            corners[index].normal = vec3_all(0);
        if (!has_vertex_colors)
            corners[index].color = vec3_all(1);
    }
    return needs;
}

static bool meet_needs(struct builder *builder, struct needs needs) {
    struct mesh *mesh = builder->assembly.mesh;
    if (needs.normals && !mesh->normals)
        mesh->normals = array_create(builder->vertex_capacity, sizeof *mesh->normals);
    if (needs.coordinates && !mesh->coordinates)
        mesh->coordinates = array_create(builder->vertex_capacity, sizeof *mesh->coordinates);
    if (needs.extras && !mesh->extras)
        mesh->extras = array_create(builder->vertex_capacity, sizeof *mesh->extras);
    if (needs.colors && !mesh->colors) {
        mesh->colors = array_create(builder->vertex_capacity, sizeof *mesh->colors);
        for (uint32_t vertex = 0; mesh->colors && vertex < mesh->vertex_count; vertex++)
            mesh->colors[vertex] = vec3_all(1);
    }
    return ((mesh->normals || !needs.normals) && (mesh->colors || !needs.colors) &&
            (mesh->coordinates || !needs.coordinates) && (mesh->extras || !needs.extras)) ||
           error_out_of_memory(builder->err);
}

static bool cut_into_pieces(struct builder *builder, size_t count) {
    for (size_t index = 0; index < count; index++)
        memcpy(builder->outline[index], builder->assembly.points[builder->corners[index].point],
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

static bool sketch_face(struct builder *builder, struct sketch_face face) {
    struct sketch *sketch = builder->sketch;
    struct needs needs = settle_corners(builder->corners, face.corner_count,
                                        &builder->assembly.mesh->materials[face.material]);
    sketch->has_normals |= needs.normals;
    sketch->has_colors |= needs.colors;
    sketch->has_coordinates |= needs.coordinates;
    return is_below_limit(builder, sketch->corner_count, "corners") &&
           (sketch_add_face(sketch, face, builder->corners) || error_out_of_memory(builder->err));
}

bool builder_close_line(struct builder *builder, uint32_t material) {
    assert(builder->takes_lines && material < builder->assembly.mesh->material_count);
    uint32_t count = (uint32_t)builder->corner_count;
    builder->corner_count = 0;
    return count == 0 || sketch_face(builder, (struct sketch_face){count, material, true});
}

void builder_set_groups(struct builder *builder, const struct group *groups) {
    builder->groups = groups;
}

static bool find_copy(struct builder *builder, uint32_t *material) {
    for (size_t tried = 0; tried < builder->copy_count; tried++) {
        const struct material_copy *copy = &builder->copies[builder->latest_copy];
        if (copy->groups == builder->groups && copy->original == *material) {
            *material = copy->index;
            return true;
        }
        builder->latest_copy = (builder->latest_copy + 1) % builder->copy_count;
    }
    struct material_copy copy = {builder->groups, *material, 0};
    if (!ARRAY_RESERVE(builder->copies, builder->copy_capacity, builder->copy_count + 1))
        return error_out_of_memory(builder->err);
    if (!builder_add_material(builder, builder->assembly.mesh->materials[*material], material))
        return false;
    copy.index = *material;
    builder->copies[builder->latest_copy = builder->copy_count++] = copy;
    return true;
}

bool builder_close_polygon(struct builder *builder, uint32_t material) {
    assert(material < builder->assembly.mesh->material_count);
    size_t count = builder->corner_count;
    builder->corner_count = 0;
    if (count < 3) {
        report(builder, SLIP_SHORT_FACE, "a face has fewer than 3 corners; such faces are skipped");
        return true;
    }
    if (builder->sketch)
        return sketch_face(builder, (struct sketch_face){(uint32_t)count, material, false});
    if (builder->groups && !find_copy(builder, &material))
        return false;
    const struct material *own = &builder->assembly.mesh->materials[material];
    if (!meet_needs(builder, settle_corners(builder->corners, count, own)))
        return false;
    if (count == 3)
        return add_triangle(builder, (const uint32_t[3]){0, 1, 2}, material);
    if (!cut_into_pieces(builder, count))
        return false;
    for (size_t index = 0; index < count - 2; index++)
        if (!add_triangle(builder, builder->pieces[index], material))
            return false;
    return true;
}

struct mesh *builder_finish(struct builder *builder) {
    struct mesh *mesh = builder->assembly.mesh;
    free_search_tables(builder);
    for (size_t index = 0; index < builder->copy_count; index++) {
        struct material_copy copy = builder->copies[index];
        mesh->materials[copy.index] = mesh->materials[copy.original];
        mesh->materials[copy.index].groups = copy.groups;
    }
    if (!assembly_finish(&builder->assembly)) {
        error_out_of_memory(builder->err);
        return NULL;
    }
    if (mesh->triangle_count == 0) {
        error_set(builder->err, ERROR_INPUT, (struct place){builder->place->file, 0},
                  "no face has any area");
        return NULL;
    }
    builder->assembly.mesh = NULL;
    return mesh;
}

bool builder_begin_sketch(struct builder *builder, bool takes_lines) {
    builder->sketch = calloc(1, sizeof *builder->sketch);
    builder->takes_lines = takes_lines;
    return builder->sketch || error_out_of_memory(builder->err);
}

bool builder_may_lack_faces(const struct builder *builder, size_t point_count) {
    return builder->takes_lines || (builder->sketch && point_count == 0);
}

bool builder_takes_lines(const struct builder *builder) {
    return builder->takes_lines;
}

struct sketch *builder_finish_sketch(struct builder *builder) {
    struct sketch *sketch = builder->sketch;
    struct mesh *mesh = builder->assembly.mesh;
    sketch->points = builder->assembly.points;
    sketch->materials = mesh->materials;
    sketch->material_count = mesh->material_count;
    sketch->textures = mesh->textures;
    builder->sketch = NULL;
    builder->assembly.points = NULL;
    mesh->materials = NULL;
    mesh->textures = NULL;
    return sketch;
}
