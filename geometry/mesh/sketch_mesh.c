#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/mesh/assembly.h"
#include "geometry/mesh/sketch.h"
#include "geometry/mesh/tube.h"

static struct tube tube_of(const struct sketch *sketch, struct sketch_face face) {
    return (struct tube){face.corner_count, tube_choose_sides(sketch->line_corner_count)};
}

static uint32_t vertex_count_of(const struct sketch *sketch, struct sketch_face face) {
    return face.is_line ? tube_vertex_count(tube_of(sketch, face)) : face.corner_count;
}

static double blended(const struct sketch_blend *blend, double earlier, double later) {
    return earlier + (later - earlier) * blend->later_share;
}

static double coordinate_of(const struct sketch_blend *blend, size_t corner, int axis) {
    uint32_t point = blend->earlier->corners[corner].point;
    return blended(blend, blend->earlier->points[point][axis], blend->later->points[point][axis]);
}

/* A face that is flat at one end of the blend has the normals of the other. */
static vec3 normal_of(const struct sketch_blend *blend, size_t corner) {
    vec3 earlier = blend->earlier->corners[corner].normal;
    vec3 normal =
        vec3_blend(earlier, blend->later->corners[corner].normal, (float)blend->later_share);
    return blend->later_share > 0 && isnormal(vec3_dot(normal, normal)) ? vec3_normalize(normal)
                                                                        : earlier;
}

void sketch_pose_shape(const struct sketch_blend *blend, struct mesh *mesh) {
    const struct sketch *sketch = blend->earlier;
    size_t corner = 0, vertex = 0;
    for (size_t index = 0; index < sketch->face_count; index++) {
        struct sketch_face face = sketch->faces[index];
        for (size_t own = 0; own < face.corner_count; own++, corner++) {
            for (int axis = 0; axis < 3; axis++)
                mesh->positions[vertex + own].axis[axis] =
                    (float)(coordinate_of(blend, corner, axis) - mesh->origin[axis]);
            if (mesh->normals)
                mesh->normals[vertex + own] = normal_of(blend, corner);
        }
        if (face.is_line)
            tube_pose(tube_of(sketch, face), (float)blend->radius, mesh->positions + vertex,
                      mesh->normals + vertex);
        vertex += vertex_count_of(sketch, face);
    }
}

static vec3 color_of(const struct sketch_blend *blend, size_t corner) {
    vec3 earlier = blend->earlier->corners[corner].color;
    vec3 later = blend->later->corners[corner].color;
    if (!blend->range)
        return vec3_blend(earlier, later, (float)blend->later_share);
    return colormap_place(*blend->range,
                          blended(blend, colormap_unpack(earlier), colormap_unpack(later)));
}

/* A mesh keeps the extras that it was made with. */
static void set_vertex_data(const struct sketch_blend *blend, struct mesh *mesh, bool is_new) {
    const struct sketch *sketch = blend->earlier;
    size_t first_corner = 0, vertex = 0;
    for (size_t index = 0; index < sketch->face_count; index++) {
        struct sketch_face face = sketch->faces[index];
        struct tube tube = tube_of(sketch, face);
        for (uint32_t own = 0, count = vertex_count_of(sketch, face); own < count;
             own++, vertex++) {
            size_t corner = first_corner + (face.is_line ? tube_point_of(tube, own) : own);
            if (mesh->extras && is_new)
                mesh->extras[vertex] = sketch->extras[corner];
            if (mesh->colors)
                mesh->colors[vertex] = color_of(blend, corner);
            for (int axis = 0; mesh->coordinates && axis < 2; axis++)
                mesh->coordinates[vertex][axis] =
                    (float)blended(blend, sketch->corners[corner].coordinates[axis],
                                   blend->later->corners[corner].coordinates[axis]);
        }
        first_corner += face.corner_count;
    }
}

void sketch_pose_vertex_data(const struct sketch_blend *blend, struct mesh *mesh) {
    set_vertex_data(blend, mesh, false);
}

/* Room to cut up the largest polygon. */
struct cutting {
    double (*outline)[3];
    uint32_t (*pieces)[3];
    size_t outline_capacity, piece_capacity;
};

static void add_triangle(struct mesh *mesh, uint32_t first_vertex, const uint32_t piece[3],
                         uint32_t material) {
    uint32_t *triangle = mesh->triangles[mesh->triangle_count];
    for (int side = 0; side < 3; side++)
        triangle[side] = first_vertex + piece[side];
    if (!triangle_survives_rounding(mesh, triangle))
        return;
    for (int side = 0; side < 3; side++) {
        mesh->lower = vec3_min(mesh->lower, mesh->positions[triangle[side]]);
        mesh->upper = vec3_max(mesh->upper, mesh->positions[triangle[side]]);
    }
    mesh->triangle_materials[mesh->triangle_count++] = material;
}

static enum outline_result add_polygon(struct mesh *mesh, uint32_t first_vertex,
                                       struct sketch_face face, struct cutting *cutting) {
    if (face.corner_count == 3) {
        add_triangle(mesh, first_vertex, (const uint32_t[3]){0, 1, 2}, face.material);
        return OUTLINE_CUT;
    }
    if (!ARRAY_RESERVE(cutting->outline, cutting->outline_capacity, face.corner_count) ||
        !ARRAY_RESERVE(cutting->pieces, cutting->piece_capacity, face.corner_count))
        return OUTLINE_OUT_OF_MEMORY;
    for (uint32_t corner = 0; corner < face.corner_count; corner++)
        for (int axis = 0; axis < 3; axis++)
            cutting->outline[corner][axis] = mesh->positions[first_vertex + corner].axis[axis];
    enum outline_result result =
        outline_triangulate(cutting->outline, face.corner_count, cutting->pieces);
    if (result != OUTLINE_CUT && result != OUTLINE_TANGLED)
        return result;
    for (uint32_t piece = 0; piece + 2 < face.corner_count; piece++)
        add_triangle(mesh, first_vertex, cutting->pieces[piece], face.material);
    return OUTLINE_CUT;
}

static void add_tube(struct mesh *mesh, uint32_t first_vertex, struct tube tube,
                     uint32_t material) {
    for (uint32_t triangle = 0; triangle < tube_triangle_count(tube); triangle++) {
        uint32_t piece[3];
        tube_triangle(tube, triangle, piece);
        add_triangle(mesh, first_vertex, piece, material);
    }
}

static bool add_triangles(const struct sketch *sketch, struct mesh *mesh, struct place place,
                          struct error *err) {
    struct cutting cutting = {0};
    enum outline_result result = OUTLINE_CUT;
    uint32_t vertex = 0;
    for (size_t index = 0; result == OUTLINE_CUT && index < sketch->face_count; index++) {
        struct sketch_face face = sketch->faces[index];
        if (face.is_line)
            add_tube(mesh, vertex, tube_of(sketch, face), face.material);
        else
            result = add_polygon(mesh, vertex, face, &cutting);
        vertex += vertex_count_of(sketch, face);
    }
    free(cutting.outline);
    free(cutting.pieces);
    if (result == OUTLINE_TOO_INTRICATE)
        return error_set(err, ERROR_INPUT, place,
                         "a polygon is too tangled to fill; export it as triangles");
    return result == OUTLINE_CUT || error_out_of_memory(err);
}

static bool make_room(const struct sketch *sketch, struct mesh *mesh, struct place place,
                      struct error *err) {
    size_t vertex_count = 0, triangle_count = 0;
    for (size_t index = 0; index < sketch->face_count; index++) {
        struct sketch_face face = sketch->faces[index];
        vertex_count += vertex_count_of(sketch, face);
        triangle_count +=
            face.is_line ? tube_triangle_count(tube_of(sketch, face)) : face.corner_count - 2;
    }
    if (triangle_count > BUILDER_MAX_COUNT)
        return error_set(err, ERROR_INPUT, place, "the mesh is over the limit of %d triangles",
                         BUILDER_MAX_COUNT);
    bool has_normals = sketch->has_normals || sketch->line_corner_count > 0;
    *mesh = (struct mesh){
        .lower = vec3_all(INFINITY),
        .upper = vec3_all(-INFINITY),
        .vertex_count = (uint32_t)vertex_count,
        .material_count = sketch->material_count,
        .positions = array_create(vertex_count + 1, sizeof(vec3)),
        .normals = has_normals ? array_create(vertex_count, sizeof(vec3)) : NULL,
        .colors = sketch->has_colors ? array_create(vertex_count, sizeof(vec3)) : NULL,
        .coordinates =
            sketch->has_coordinates ? array_create(vertex_count, sizeof *mesh->coordinates) : NULL,
        .extras = sketch->extras ? array_create(vertex_count, sizeof *mesh->extras) : NULL,
        .triangles = array_create(triangle_count, sizeof *mesh->triangles),
        .triangle_materials = array_create(triangle_count, sizeof *mesh->triangle_materials),
        .materials = array_create(sketch->material_count, sizeof *mesh->materials),
        .says_y_is_up = sketch->says_y_is_up};
    if (!mesh->positions || !mesh->normals != !has_normals ||
        !mesh->colors != !sketch->has_colors || !mesh->coordinates != !sketch->has_coordinates ||
        !mesh->extras != !sketch->extras || !mesh->triangles || !mesh->triangle_materials ||
        !mesh->materials)
        return error_out_of_memory(err);
    for (uint32_t index = 0; index < sketch->material_count; index++)
        mesh->materials[index] = sketch->materials[index];
    return true;
}

static bool fill_mesh(const struct sketch_blend *blend, struct mesh *mesh, struct place place,
                      struct error *err) {
    if (!make_room(blend->earlier, mesh, place, err))
        return false;
    double lower[3] = {INFINITY, INFINITY, INFINITY}, upper[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t corner = 0; corner < blend->earlier->corner_count; corner++)
        for (int axis = 0; axis < 3; axis++) {
            lower[axis] = fmin(lower[axis], coordinate_of(blend, corner, axis) - blend->radius);
            upper[axis] = fmax(upper[axis], coordinate_of(blend, corner, axis) + blend->radius);
        }
    assembly_choose_origin(lower, upper, mesh->origin);
    sketch_pose_shape(blend, mesh);
    set_vertex_data(blend, mesh, true);
    return add_triangles(blend->earlier, mesh, place, err) &&
           (assembly_keep_used_materials(mesh) || error_out_of_memory(err));
}

struct mesh *sketch_make_mesh(const struct sketch_blend *blend, struct place place,
                              struct error *err) {
    struct mesh *mesh = calloc(1, sizeof *mesh);
    if (mesh ? fill_mesh(blend, mesh, place, err) : error_out_of_memory(err))
        return mesh;
    mesh_destroy(mesh);
    return NULL;
}
