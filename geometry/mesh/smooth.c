#include "geometry/mesh/smooth.h"

#include <meshoptimizer.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/mesh/builder.h"
#include "geometry/mesh/outline.h"

/* Where more faces meet, as at the tip of a fine cone, an even choice of them stands for all. */
enum { MOST_FACES_AVERAGED = 256 };

/* Faces exactly at the crease angle, as those of a 12-sided prism are at 30 degrees, are all to be
 * smoothed, however their coordinates were rounded. */
#define CREASE_SLACK_DEGREES 0.05
/* A normal within this distance of its face's is the same but for rounding. */
#define FLATNESS 1e-6f

struct face {
    vec3 normal;
    float angles[3];
};

/* A point is a distinct position. Corner c is corner c % 3 of triangle c / 3. */
struct smoothing {
    const struct mesh *mesh;
    float least_cosine;
    struct face *faces;
    uint32_t *vertex_points;
    uint32_t *point_starts; /* into point_corners */
    uint32_t *point_corners;
};

static struct face measure_face(const struct mesh *mesh, uint32_t triangle) {
    double corners[3][3], area[3];
    for (int side = 0; side < 3; side++)
        for (int axis = 0; axis < 3; axis++)
            corners[side][axis] = mesh->positions[mesh->triangles[triangle][side]].axis[axis];
    outline_area_vector(corners[0], corners[1], corners[2], area);
    double size = sqrt(area[0] * area[0] + area[1] * area[1] + area[2] * area[2]);
    struct face face;
    for (int side = 0; side < 3; side++) {
        double dot = 0;
        for (int axis = 0; axis < 3; axis++)
            dot += (corners[(side + 1) % 3][axis] - corners[side][axis]) *
                   (corners[(side + 2) % 3][axis] - corners[side][axis]);
        face.angles[side] = (float)atan2(size, dot);
        face.normal.axis[side] = size > 0 ? (float)(area[side] / size) : 0;
    }
    return face;
}

static uint32_t point_of(const struct smoothing *smoothing, size_t corner) {
    return smoothing->vertex_points[smoothing->mesh->triangles[corner / 3][corner % 3]];
}

static bool group_corners(struct smoothing *smoothing) {
    const struct mesh *mesh = smoothing->mesh;
    vec3 *positions = array_create(mesh->vertex_count, sizeof *positions);
    if (!positions)
        return false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        positions[vertex] = vec3_add(mesh->positions[vertex], vec3_all(0)); /* makes -0 into 0 */
    size_t point_count =
        meshopt_generateVertexRemap(smoothing->vertex_points, NULL, mesh->vertex_count, positions,
                                    mesh->vertex_count, sizeof *positions);
    free(positions);
    size_t corner_count = 3 * (size_t)mesh->triangle_count;
    for (size_t corner = 0; corner < corner_count; corner++)
        smoothing->point_starts[point_of(smoothing, corner)]++;
    for (size_t point = 0; point < point_count; point++)
        smoothing->point_starts[point + 1] += smoothing->point_starts[point];
    for (size_t corner = corner_count; corner-- > 0;)
        smoothing->point_corners[--smoothing->point_starts[point_of(smoothing, corner)]] =
            (uint32_t)corner;
    return true;
}

/* Weighted by angle, so that it does not matter how a face was cut (Thurmer and Wuthrich 1998). */
static vec3 corner_normal(const struct smoothing *smoothing, size_t corner) {
    uint32_t point = point_of(smoothing, corner);
    uint32_t start = smoothing->point_starts[point], end = smoothing->point_starts[point + 1];
    vec3 own = smoothing->faces[corner / 3].normal, sum = vec3_all(0);
    for (size_t at = start; at < end; at += 1 + (end - start - 1) / MOST_FACES_AVERAGED) {
        uint32_t other = smoothing->point_corners[at];
        const struct face *face = &smoothing->faces[other / 3];
        if (vec3_dot(face->normal, own) >= smoothing->least_cosine)
            sum = vec3_add_scaled(sum, face->normal, face->angles[other % 3]);
    }
    return vec3_dot(sum, own) > FLATNESS ? vec3_normalize(sum) : own;
}

static bool add_triangle(const struct smoothing *smoothing, struct builder *builder,
                         uint32_t triangle) {
    const struct mesh *mesh = smoothing->mesh;
    vec3 normals[3];
    bool is_flat = true;
    for (size_t side = 0; side < 3; side++) {
        normals[side] = corner_normal(smoothing, 3 * (size_t)triangle + side);
        is_flat &= vec3_distance(normals[side], smoothing->faces[triangle].normal) < FLATNESS;
    }
    for (int side = 0; side < 3; side++) {
        uint32_t vertex = mesh->triangles[triangle][side];
        struct corner corner = {.point = vertex,
                                .normal = is_flat ? vec3_all(0) : normals[side],
                                .color = mesh->colors ? mesh->colors[vertex] : vec3_all(1),
                                .extra = mesh->extras ? &mesh->extras[vertex] : NULL};
        for (int axis = 0; mesh->coordinates && axis < 2; axis++)
            corner.coordinates[axis] = mesh->coordinates[vertex][axis];
        if (!builder_add_corner(builder, corner))
            return false;
    }
    return builder_close_polygon(builder, mesh->triangle_materials[triangle]);
}

static struct mesh *rebuild(const struct smoothing *smoothing, struct builder *builder) {
    const struct mesh *mesh = smoothing->mesh;
    for (uint32_t index = 0, added = 0; index < mesh->material_count; index++)
        if (!builder_add_material(builder, mesh->materials[index], &added))
            return NULL;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        vec3 position = mesh->positions[vertex];
        if (!builder_add_point(builder, (const double[3]){position.x, position.y, position.z}))
            return NULL;
    }
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        if (!add_triangle(smoothing, builder, triangle))
            return NULL;
    struct mesh *result = builder_finish(builder);
    for (int axis = 0; result && axis < 3; axis++)
        result->origin[axis] += mesh->origin[axis];
    if (result)
        result->is_sphere = mesh->is_sphere;
    return result;
}

/* False if memory runs out. Free it even then. */
static bool prepare(struct smoothing *smoothing, const struct mesh *mesh, double crease_degrees) {
    *smoothing = (struct smoothing){
        .mesh = mesh,
        .least_cosine = (float)cos(fmin(crease_degrees + CREASE_SLACK_DEGREES, 180) * PI / 180),
        .faces = array_create(mesh->triangle_count, sizeof(struct face)),
        .vertex_points = array_create(mesh->vertex_count, sizeof(uint32_t)),
        .point_starts = array_create((size_t)mesh->vertex_count + 1, sizeof(uint32_t)),
        .point_corners = array_create(3 * (size_t)mesh->triangle_count, sizeof(uint32_t))};
    if (!smoothing->faces || !smoothing->vertex_points || !smoothing->point_starts ||
        !smoothing->point_corners || !group_corners(smoothing))
        return false;
#pragma omp parallel for
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        smoothing->faces[triangle] = measure_face(mesh, triangle);
    return true;
}

static void free_smoothing(struct smoothing *smoothing) {
    free(smoothing->faces);
    free(smoothing->vertex_points);
    free(smoothing->point_starts);
    free(smoothing->point_corners);
}

struct mesh *mesh_smoothed(const struct mesh *mesh, double crease_degrees, struct error *err) {
    struct smoothing smoothing;
    struct place nowhere = {0};
    struct messages messages = {0};
    struct builder *builder = builder_create(&nowhere, &messages, err);
    struct mesh *result = NULL;
    if (prepare(&smoothing, mesh, crease_degrees) && builder)
        result = rebuild(&smoothing, builder);
    else
        error_out_of_memory(err);
    builder_destroy(builder);
    messages_clear(&messages);
    free_smoothing(&smoothing);
    return result;
}

bool mesh_smooth_in_place(struct mesh *mesh, double crease_degrees, struct error *err) {
    struct smoothing smoothing;
    if (!mesh->normals)
        mesh->normals = array_create(mesh->vertex_count, sizeof *mesh->normals);
    bool has_memory = prepare(&smoothing, mesh, crease_degrees) && mesh->normals;
    for (size_t corner = 0; has_memory && corner < 3 * (size_t)mesh->triangle_count; corner++)
        mesh->normals[mesh->triangles[corner / 3][corner % 3]] = corner_normal(&smoothing, corner);
    free_smoothing(&smoothing);
    return has_memory || error_out_of_memory(err);
}
