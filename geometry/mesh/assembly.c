#include "geometry/mesh/assembly.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

/* An axis is recentred only where the mesh lies further from zero than it is large. Otherwise that
 * would gain under two bits, and spoil round coordinates and fine detail near zero. */
void assembly_choose_origin(const double lower[3], const double upper[3], double origin[3]) {
    double size = fmax(upper[0] - lower[0], fmax(upper[1] - lower[1], upper[2] - lower[2]));
    for (int axis = 0; axis < 3; axis++) {
        double centre = (lower[axis] + upper[axis]) / 2;
        origin[axis] = fabs(centre) > size ? centre : 0;
    }
}

static void choose_origin(const struct assembly *assembly, double origin[3]) {
    double lower[3] = {INFINITY, INFINITY, INFINITY}, upper[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t vertex = 0; vertex < assembly->mesh->vertex_count; vertex++) {
        const double *point = assembly->points[assembly->vertex_points[vertex]];
        for (int axis = 0; axis < 3; axis++) {
            lower[axis] = point[axis] < lower[axis] ? point[axis] : lower[axis];
            upper[axis] = point[axis] > upper[axis] ? point[axis] : upper[axis];
        }
    }
    assembly_choose_origin(lower, upper, origin);
}

static void round_positions(const struct assembly *assembly) {
    struct mesh *mesh = assembly->mesh;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const double *point = assembly->points[assembly->vertex_points[vertex]];
        for (int axis = 0; axis < 3; axis++)
            mesh->positions[vertex].axis[axis] = (float)(point[axis] - mesh->origin[axis]);
    }
}

bool triangle_survives_rounding(const struct mesh *mesh, const uint32_t triangle[3]) {
    vec3 a = mesh->positions[triangle[0]], b = mesh->positions[triangle[1]];
    vec3 c = mesh->positions[triangle[2]];
    return triangle_has_area((const double[3]){a.x, a.y, a.z}, (const double[3]){b.x, b.y, b.z},
                             (const double[3]){c.x, c.y, c.z});
}

/* Whether it dropped any. */
static bool drop_flattened_triangles(struct mesh *mesh) {
    uint32_t kept = 0, count = mesh->triangle_count;
    for (uint32_t index = 0; index < count; index++) {
        if (!triangle_survives_rounding(mesh, mesh->triangles[index]))
            continue;
        if (kept != index) {
            memcpy(mesh->triangles[kept], mesh->triangles[index], sizeof *mesh->triangles);
            mesh->triangle_materials[kept] = mesh->triangle_materials[index];
        }
        kept++;
    }
    mesh->triangle_count = kept;
    return kept < count;
}

static bool drop_unused_vertices(struct mesh *mesh) {
    uint32_t *places = array_create(mesh->vertex_count, sizeof *places), kept = 0;
    if (!places)
        return false;
    for (uint32_t index = 0; index < mesh->triangle_count; index++)
        for (int side = 0; side < 3; side++)
            places[mesh->triangles[index][side]] = 1;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (!places[vertex])
            continue;
        mesh->positions[kept] = mesh->positions[vertex];
        if (mesh->normals)
            mesh->normals[kept] = mesh->normals[vertex];
        if (mesh->colors)
            mesh->colors[kept] = mesh->colors[vertex];
        if (mesh->coordinates)
            memmove(mesh->coordinates[kept], mesh->coordinates[vertex], sizeof *mesh->coordinates);
        if (mesh->extras)
            mesh->extras[kept] = mesh->extras[vertex];
        places[vertex] = kept++;
    }
    for (uint32_t index = 0; index < mesh->triangle_count; index++)
        for (int side = 0; side < 3; side++)
            mesh->triangles[index][side] = places[mesh->triangles[index][side]];
    mesh->vertex_count = kept;
    free(places);
    return true;
}

bool assembly_keep_used_materials(struct mesh *mesh) {
    uint32_t *places_plus_one = array_create(mesh->material_count, sizeof *places_plus_one);
    struct material *kept = array_create(mesh->material_count, sizeof *kept);
    bool has_memory = places_plus_one && kept;
    mesh->material_count = 0;
    for (uint32_t index = 0; has_memory && index < mesh->triangle_count; index++) {
        uint32_t material = mesh->triangle_materials[index];
        if (!places_plus_one[material]) {
            kept[mesh->material_count++] = mesh->materials[material];
            places_plus_one[material] = mesh->material_count;
        }
        mesh->triangle_materials[index] = places_plus_one[material] - 1;
    }
    free(places_plus_one);
    free(mesh->materials);
    mesh->materials = kept;
    return has_memory;
}

bool assembly_finish(const struct assembly *assembly) {
    struct mesh *mesh = assembly->mesh;
    mesh->positions = array_create((size_t)mesh->vertex_count + 1, sizeof *mesh->positions);
    if (!mesh->positions)
        return false;
    choose_origin(assembly, mesh->origin);
    round_positions(assembly);
    if (drop_flattened_triangles(mesh) && !drop_unused_vertices(mesh))
        return false;
    vec3 lower = vec3_all(INFINITY), upper = vec3_all(-INFINITY);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        lower = vec3_min(lower, mesh->positions[vertex]);
        upper = vec3_max(upper, mesh->positions[vertex]);
    }
    mesh->lower = lower;
    mesh->upper = upper;
    return assembly_keep_used_materials(mesh);
}
