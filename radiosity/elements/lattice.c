#include "radiosity/elements/lattice.h"

#include "radiosity/base/tolerances.h"

static vec3 normal_at_scale(vec3 normal, vec3 scale) {
    normal = vec3_make(normal.x / scale.x, normal.y / scale.y, normal.z / scale.z);
    /* Scaled first, as the square of a tiny triangle's area underflows. */
    return vec3_normalize(
        vec3_scale(normal, 1 / float_max(vec3_largest(vec3_abs(normal)), 1e-36f)));
}

/* By the edges and not the area, which says little about a sliver or a pinched joint. */
static float stretch_of(const struct instance *instance, uint32_t triangle, vec3 scale) {
    const uint32_t *vertices = instance->mesh->triangles[triangle];
    const vec3 *posed = instance->mesh->positions, *rest = instance->rest->positions;
    float now = 0, then = 0;
    for (int corner = 0; corner < 3; corner++) {
        uint32_t from = vertices[corner], to = vertices[(corner + 1) % 3];
        vec3 edge = affine_direction(&instance->to_scene, vec3_subtract(posed[to], posed[from]));
        now += vec3_dot(edge, edge);
        edge = vec3_multiply(vec3_subtract(rest[to], rest[from]), scale);
        then += vec3_dot(edge, edge);
    }
    return float_clamp(sqrtf(now / then), 1 / MOST_LATTICE_STRETCH, MOST_LATTICE_STRETCH);
}

static struct lattice_point locate_at_rest(const struct instance *instance, vec3 scale,
                                           const struct surface *surface) {
    const struct mesh *rest = instance->rest;
    uint32_t triangle = surface->triangle;
    vec3 normal = normal_at_scale(mesh_triangle_normal(rest, triangle), scale);
    if (vec3_equal(normal, vec3_all(0)))
        normal = vec3_make(0, 0, 1);
    normal = vec3_scale(normal, surface->is_back ? -1 : 1);
    vec3 smooth = rest->normals ? normal_at_scale(mesh_interpolate(rest, rest->normals, triangle,
                                                                   surface->u, surface->v),
                                                  scale)
                                : normal;
    return (struct lattice_point){
        vec3_multiply(instance_rest_point(instance, triangle, surface->u, surface->v), scale),
        normal, fabsf(vec3_dot(normal, smooth)) > SMOOTH_FACING_COSINE ? smooth : normal,
        stretch_of(instance, triangle, scale)};
}

struct lattice_point lattice_locate(const struct scene *scene, const struct patch_set *patches,
                                    const struct element_name *name,
                                    const struct surface *surface) {
    uint32_t space = name->space;
    if (name->is_at_rest)
        return locate_at_rest(&scene->instances[space - 1], patches->instance_scales[space - 1],
                              surface);
    const struct affine *frame = element_space_frame(scene, space);
    bool is_smooth = vec3_dot(surface->normal, surface->shading_normal) > SMOOTH_FACING_COSINE;
    return (struct lattice_point){
        affine_transposed(frame, vec3_subtract(surface->position, frame->translation)),
        affine_transposed(frame, surface->normal),
        affine_transposed(frame, is_smooth ? surface->shading_normal : surface->normal), 1};
}
