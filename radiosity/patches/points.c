/* The points of patches, as their instances are posed. */
#include <string.h>

#include "radiosity/base/tolerances.h"

#include "radiosity/patches/patches.h"

vec3 piece_point_weights(const struct mesh *mesh, const struct piece_point *point) {
    const uint32_t *corners = mesh->triangles[point->triangle];
    vec3 normal = vec3_normalize(mesh_triangle_normal(mesh, point->triangle)), weights;
    for (int corner = 0; corner < 3; corner++) {
        vec3 next = vec3_subtract(mesh->positions[corners[(corner + 1) % 3]], point->position);
        vec3 last = vec3_subtract(mesh->positions[corners[(corner + 2) % 3]], point->position);
        weights.axis[corner] = float_max(vec3_dot(vec3_cross(next, last), normal), 1e-30f);
    }
    return vec3_scale(weights, 1 / (3 * vec3_mean(weights)));
}

vec3 piece_point_posed(const struct instance *instance, struct piece_point point) {
    if (!instance->rest)
        return point.position;
    vec3 weights = piece_point_weights(instance->rest, &point);
    return mesh_interpolate(instance->mesh, instance->mesh->positions, point.triangle, weights.y,
                            weights.z);
}

struct surface patch_surface(const struct patch *patch, const struct scene *scene,
                             uint32_t point_index) {
    const struct instance *instance = &scene->instances[patch->instance_index];
    const struct piece_point *point = &patch->points[point_index];
    vec3 front = instance_normal_to_scene(
             instance, vec3_normalize(mesh_triangle_normal(instance->mesh, point->triangle))),
         corners[3];
    if (vec3_dot(front, front) == 0)
        front = vec3_make(0, 0, 1);
    instance_triangle_corners(instance, point->triangle, corners);
    struct surface surface = {.position = affine_point(&instance->to_scene, point->position),
                              .normal = front,
                              .shading_normal = front,
                              .vertex_color = patch->vertex_color,
                              .instance_index = patch->instance_index,
                              .triangle = point->triangle,
                              .bsdf = patch_bsdf(patch, scene)};
    if (instance->rest) {
        vec3 weights = piece_point_weights(instance->mesh, point);
        surface.u = weights.y;
        surface.v = weights.z;
    }
    /* Each cut rounded the point, in local space. */
    surface.position = vec3_add_scaled(
        surface.position, front, vec3_dot(vec3_subtract(corners[0], surface.position), front));
    surface.offset = instance_ray_offset(instance, corners, surface.position, front);
    return patch->is_back ? surface_other_side(surface) : surface;
}

uint32_t patch_nearest_point(const struct patch *patch, const struct scene *scene, vec3 position) {
    const struct instance *instance = &scene->instances[patch->instance_index];
    vec3 local = affine_point(&instance->to_local, position), scale;
    for (int axis = 0; axis < 3; axis++)
        scale.axis[axis] =
            vec3_dot(instance->to_scene.column[axis], instance->to_scene.column[axis]);
    /* A float that is not negative sorts as its bits do, so the index can ride in the lowest. */
    int32_t best = INT32_MAX;
    for (int32_t index = 0; index < PATCH_POINT_COUNT; index++) {
        vec3 offset = vec3_subtract(patch->points[index].position, local);
        float square = vec3_dot(vec3_multiply(offset, offset), scale);
        int32_t key;
        memcpy(&key, &square, sizeof key);
        key = (key & -PATCH_POINT_COUNT) | index;
        best = key < best ? key : best;
    }
    return (uint32_t)best % PATCH_POINT_COUNT;
}

vec3 patch_mean_vertex_color(const struct patch *patch, const struct mesh *mesh) {
    if (!mesh->colors)
        return vec3_all(1);
    vec3 sum = vec3_all(0);
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        const uint32_t *corners = mesh->triangles[patch->points[point].triangle];
        vec3 weights = piece_point_weights(mesh, &patch->points[point]);
        vec3 blend = vec3_all(0);
        for (int corner = 0; corner < 3; corner++)
            blend = vec3_add_scaled(blend, mesh->colors[corners[corner]], weights.axis[corner]);
        sum = vec3_add(sum, mesh_shown_color(mesh, blend));
    }
    return vec3_scale(sum, 1.0f / PATCH_POINT_COUNT);
}

static void pose_points(struct patch *patch, const vec3 *anchors, const struct mesh *mesh) {
    for (int index = 0; index < PATCH_POINT_COUNT; index++) {
        struct piece_point *point = &patch->points[index];
        point->position = mesh_interpolate(mesh, mesh->positions, point->triangle, anchors[index].y,
                                           anchors[index].z);
    }
}

/* Those that a still, opaque surface close by parts from the middle of their instance; or none, if
 * it parts them all. */
static uint16_t find_sunken_points(const struct patch *patch, const struct scene *scene) {
    const struct instance *instance = &scene->instances[patch->instance_index];
    struct packet packet;
    packet_clear(&packet);
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        packet_set_segment(&packet, point,
                           affine_point(&instance->to_scene, patch->points[point].position),
                           instance->center);
        packet.distance[point] =
            float_min(packet.distance[point], SUNKEN_WIDTHS * sqrtf(patch->area));
    }
    rays_intersect_still(scene, &packet);
    unsigned sunken = 0;
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        if (packet.instance[point] == NO_INSTANCE)
            continue;
        const struct bsdf *bsdf =
            instance_bsdf(&scene->instances[packet.instance[point]], packet.triangle[point]);
        sunken |= (unsigned)!(bsdf->lets_through || bsdf->glass > 0) << point;
    }
    return sunken == (1u << PATCH_POINT_COUNT) - 1 ? 0 : (uint16_t)sunken;
}

void patch_set_pose(struct patch_set *set, const struct scene *scene) {
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t index = 0; index < set->count; index++) {
        struct patch *patch = &set->patches[index];
        const struct instance *instance = &scene->instances[patch->instance_index];
        if (instance->is_reshaped)
            pose_points(patch, &set->anchors[(index - set->fixed.patch_count) * PATCH_POINT_COUNT],
                        instance->mesh);
        if (instance->is_moving && instance->is_visible && !patch_is_idle(patch))
            patch->sunken_points = find_sunken_points(patch, scene);
        if (instance->deformation)
            patch->vertex_color = patch_mean_vertex_color(patch, instance->mesh);
    }
}

float patch_point_area(const struct patch_set *set, const struct scene *scene,
                       const struct patch *patch, uint32_t point) {
    const struct instance *instance = &scene->instances[patch->instance_index];
    uint32_t triangle = patch->points[point].triangle;
    vec3 normal = mesh_triangle_normal(instance->mesh, triangle),
         rest_normal = mesh_triangle_normal(instance_rest_mesh(instance), triangle),
         largest = set->instance_scales[patch->instance_index];
    vec3 now, then;
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        now.axis[axis] = normal.axis[axis] * vec3_length(instance->to_scene.column[next]) *
                         vec3_length(instance->to_scene.column[last]);
        then.axis[axis] = rest_normal.axis[axis] * largest.axis[next] * largest.axis[last];
    }
    return patch->area / PATCH_POINT_COUNT * vec3_length(now) /
           float_max(vec3_length(then), 1e-30f);
}
