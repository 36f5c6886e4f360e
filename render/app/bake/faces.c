#include "render/app/bake/faces.h"

#include <meshoptimizer.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/elements/interpolate.h"

/* A side with less than this share of the other's light is the inside of a solid. */
#define LEAST_LIGHT_SHARE 1e-4f
/* Light is taken this share of the footprint inside a face, as an edge may lie in a wall. */
#define INSET_SHARE 0.3f
/* How opaque glass is made, so that a viewer shows both it and what is behind it. */
#define GLASS_OPACITY 0.3f

enum { MOST_SIDE_SAMPLES = 256, FRONT = 1, BACK = 2 };
/* Corners whose normals round to the same of these steps, about two degrees, may share a vertex. */
enum { NORMAL_STEPS = 32 };

static vec3 point_in(const vec3 corners[3], struct face_point point) {
    return vec3_add_scaled(vec3_blend(corners[0], corners[1], point.u),
                           vec3_subtract(corners[2], corners[0]), point.v);
}

struct surface face_surface(const struct scene *scene, const struct face *face,
                            struct face_point point) {
    return surface_at(scene, face->instance_index, face->triangle, point.u, point.v, face->is_back);
}

/* Judged by the patches, which costs no rays. */
static uint8_t lit_sides(const struct lighting *lighting, const struct sizing *sizing,
                         uint32_t instance_index, uint32_t triangle) {
    const struct instance *instance = &lighting->scene->instances[instance_index];
    vec3 corners[3];
    instance_triangle_corners(instance, triangle, corners);
    vec3 first = vec3_subtract(corners[1], corners[0]),
         second = vec3_subtract(corners[2], corners[0]);
    float span = (vec3_length(first) + vec3_length(second)) / sizing->smallest_size;
    uint32_t count = (uint32_t)float_min(1 + 4 * span * span, MOST_SIDE_SAMPLES);
    const struct mesh *rest = instance_rest_mesh(instance);
    float light[2] = {0};
    for (uint32_t index = 0; index < 2 * count; index++) {
        vec3 weights = sample_triangle(vec3_make(1, 0, 0), vec3_make(0, 1, 0),
                                       sample_lattice(index / 2, count, 1u << 31));
        uint32_t patch = patch_set_find_local(
            lighting->patches, instance_index, triangle,
            mesh_interpolate(rest, rest->positions, triangle, weights.x, weights.y), index % 2);
        light[index % 2] += mean_irradiance(lighting->sources.terms[patch].lamp_radiance +
                                            lighting->solution.gathered[patch]);
    }
    const struct bsdf *bsdf = instance_bsdf(instance, triangle);
    /* Patches that reflect nothing do not know what lamps give them. */
    if (bsdf->translucent > 0 || vec3_largest(bsdf->diffuse) <= 0)
        return FRONT | BACK;
    bool has_back = light[1] > LEAST_LIGHT_SHARE * light[0];
    bool has_front =
        !has_back || light[0] > LEAST_LIGHT_SHARE * light[1] || vec3_largest(bsdf->emission) > 0;
    return (uint8_t)((has_front ? FRONT : 0) | (has_back ? BACK : 0));
}

static bool add_sides(struct faces *faces, uint32_t instance_index, uint32_t triangle,
                      uint8_t sides) {
    if (!ARRAY_RESERVE(faces->items, faces->capacity, faces->count + 2))
        return false;
    for (int side = FRONT; side <= BACK; side++)
        if (sides & side)
            faces->items[faces->count++] = (struct face){.instance_index = instance_index,
                                                         .triangle = triangle,
                                                         .points = {{0, 0}, {1, 0}, {0, 1}},
                                                         .is_back = side == BACK,
                                                         .is_lifted = side == BACK && sides & FRONT,
                                                         .open_edges = 7};
    return true;
}

static bool add_instance(struct faces *faces, const struct lighting *lighting,
                         const struct sizing *sizing, uint32_t instance_index) {
    uint32_t count = lighting->scene->instances[instance_index].mesh->triangle_count;
    uint8_t *sides = array_create(count, sizeof *sides);
    if (!sides)
        return false;
#pragma omp parallel for schedule(dynamic, 256) if (count > 256)
    for (uint32_t triangle = 0; triangle < count; triangle++)
        sides[triangle] = lit_sides(lighting, sizing, instance_index, triangle);
    bool has_memory = true;
    for (uint32_t triangle = 0; has_memory && triangle < count; triangle++)
        has_memory = add_sides(faces, instance_index, triangle, sides[triangle]);
    free(sides);
    return has_memory;
}

bool faces_list(struct faces *faces, const struct lighting *lighting, const struct sizing *sizing) {
    for (uint32_t index = 0; index < lighting->scene->instance_count; index++)
        if (lighting->scene->instances[index].is_visible &&
            !add_instance(faces, lighting, sizing, index))
            return false;
    return true;
}

/* Compared as bytes, so it has no padding. */
struct corner_key {
    vec3 position;
    uint32_t instance_index, material, look;
    int8_t normal[3];
    uint8_t side;
};

static struct corner_key corner_key(const struct scene *scene, const struct face *face,
                                    int corner) {
    const struct instance *instance = &scene->instances[face->instance_index];
    const struct mesh *mesh = instance->mesh;
    uint32_t vertex = mesh->triangles[face->triangle][corner];
    struct corner_key key = {.position = vec3_add(mesh->positions[vertex], vec3_all(0)),
                             .instance_index = face->instance_index,
                             .material = mesh->triangle_materials[face->triangle],
                             .look = mesh->colors ? hash_point(mesh->colors[vertex]) : 0,
                             .side = (uint8_t)(face->is_back + face->is_lifted)};
    if (mesh->coordinates)
        key.look ^=
            hash_point(vec3_make(mesh->coordinates[vertex][0], mesh->coordinates[vertex][1], -1));
    vec3 normal = mesh->normals ? mesh->normals[vertex] : vec3_all(0);
    if (vec3_equal(normal, vec3_all(0)))
        normal = instance_front_normal(instance, face->triangle);
    for (int axis = 0; axis < 3; axis++)
        key.normal[axis] = (int8_t)lroundf(normal.axis[axis] * NORMAL_STEPS);
    return key;
}

bool faces_weld(struct faces *faces, const struct scene *scene, size_t *vertex_count) {
    size_t count = 3 * faces->count;
    struct corner_key *keys = array_create(count, sizeof *keys);
    uint32_t *numbers = array_create(count, sizeof *numbers);
    bool has_memory = keys && numbers;
    if (has_memory) {
#pragma omp parallel for
        for (size_t index = 0; index < count; index++)
            keys[index] = corner_key(scene, &faces->items[index / 3], (int)(index % 3));
        *vertex_count =
            meshopt_generateVertexRemap(numbers, NULL, count, keys, count, sizeof *keys);
        for (size_t index = 0; index < count; index++)
            faces->items[index / 3].vertices[index % 3] = numbers[index];
    }
    free(keys);
    free(numbers);
    return has_memory;
}

static struct surface inset_surface(const struct scene *scene, const struct face *face,
                                    struct face_point point, float inset) {
    const struct face_point middle = {1.0f / 3, 1.0f / 3};
    vec3 corners[3];
    instance_triangle_corners(&scene->instances[face->instance_index], face->triangle, corners);
    float distance = vec3_distance(point_in(corners, point), point_in(corners, middle));
    return face_surface(scene, face,
                        face_point_between(point, middle, float_min(inset / distance, 0.2f)));
}

/* A dark surface would be lit with less care, but here the irradiance is itself a result. */
static vec3 irradiance_on(struct lighting_reader *reader, struct surface surface, float footprint) {
    static const struct bsdf white = {.plain = &white, .diffuse = {{1, 1, 1}}};
    surface.bsdf = &white;
    struct receiver receiver = {.surface = &surface,
                                .footprint = footprint,
                                .points = &surface.position,
                                .point_count = 1,
                                .importance = 1,
                                .seed = hash_point(surface.position)};
    return interpolate_irradiance(reader, &receiver).light;
}

/* What a mirror or glass shows depends on the view; here they scatter their light evenly. */
void face_shade(struct lighting_reader *reader, const struct face *face, struct face_point point,
                float footprint, struct baked_vertex *vertex) {
    struct surface surface =
        inset_surface(reader->lighting->scene, face, point, INSET_SHARE * footprint);
    /* Bumps are finer than the mesh, so only the colours of the maps are taken. */
    struct surface mapped = surface;
    struct bsdf textured;
    surface_texture(reader->lighting->scene, &mapped, vec3_negate(surface.normal), footprint,
                    &textured);
    const struct bsdf folded = bsdf_fold(mapped.bsdf, surface.vertex_color), *bsdf = &folded;
    vec3 irradiance = irradiance_on(reader, surface, footprint), scattered = irradiance;
    if (bsdf->translucent > 0)
        scattered =
            vec3_blend(irradiance, irradiance_on(reader, surface_other_side(surface), footprint),
                       bsdf->translucent);
    vec3 specular = vec3_add_scaled(vec3_add_scaled(bsdf->mirror, bsdf->metal_color, bsdf->metal),
                                    bsdf->glass_tint, GLASS_OPACITY * bsdf->glass);
    vec3 radiance = radiance_from_irradiance(
        vec3_add(vec3_multiply(bsdf->diffuse, scattered), vec3_multiply(specular, irradiance)));
    radiance = vec3_add(radiance, bsdf_emission(bsdf, surface.is_back));
    vertex->opacity = 1 - bsdf->through - (1 - GLASS_OPACITY) * bsdf->glass;
    vertex->normal = surface.shading_normal;
    vertex->irradiance = irradiance;
    vertex->radiance = vertex->opacity > 0 ? vec3_scale(radiance, 1 / vertex->opacity) : radiance;
}
