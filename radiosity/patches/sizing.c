#include "radiosity/patches/sizing.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "geometry/scene/plan.h"
#include "geometry/scene/rays.h"

enum {

    VIEW_PACKET_COUNT = 2,
    VIEW_RAY_COUNT = VIEW_PACKET_COUNT * PACKET_SIZE
};

/* Away from a focus, patches grow by this share of the distance. */
#define GROWTH 0.25f
/* A parallel view is as wide as a usual lens's at this many halves of its height. */
#define PARALLEL_DISTANCE 3.0f
/* The patches along a wire or a sliver, against those along a square with all the area. */
#define MOST_SLENDERNESS 4

static double instance_area(const struct mesh *mesh, vec3 scale) {
    vec3 area_scale = vec3_make(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y);
    double area = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        area += vec3_length(vec3_multiply(mesh_triangle_normal(mesh, triangle), area_scale)) / 2;
    return area;
}

static bool measure_instances(struct sizing *sizing, const struct scene *scene,
                              double *total_area) {
    double *areas = sizing->instance_areas = array_create(scene->instance_count, sizeof *areas);
    sizing->growths = array_create(scene->instance_count, sizeof *sizing->growths);
    sizing->instance_scales = array_create(scene->instance_count, sizeof *sizing->instance_scales);
    if (!areas || !sizing->growths || !sizing->instance_scales)
        return false;
#pragma omp parallel for schedule(dynamic)
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        const struct instance *instance = &scene->instances[index];
        sizing->instance_scales[index] = plan_largest_scale(scene, instance);
        sizing->growths[index] = 1;
        if (instance->is_moving || instance->is_visible)
            areas[index] =
                instance_area(instance_rest_mesh(instance), sizing->instance_scales[index]);
    }
    for (uint32_t index = 0; index < scene->instance_count; index++)
        *total_area += areas[index];
    return true;
}

static bool add_focus(struct sizing *sizing, vec3 position, float patch_size) {
    /* A patch is halved only when that brings it nearer to the size that is wanted. */
    if (sizing_at(sizing, position, 0) < 1.5f * patch_size)
        return true;
    if (!ARRAY_RESERVE(sizing->foci, sizing->focus_capacity, sizing->focus_count + 1))
        return false;
    sizing->foci[sizing->focus_count++] = (struct focus){position, patch_size};
    sizing->smallest_size = float_min(sizing->smallest_size, patch_size);
    return true;
}

static int compare_floats(const void *first, const void *second) {
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

/* One patch size cannot serve a vast scene of which the camera shows a small part. What it sees
 * gets patches in proportion to the median distance in its view. */
static bool add_view_foci(struct sizing *sizing, const struct scene *scene, struct view camera,
                          float size_per_distance) {
    if (!(vec3_length(camera.map.translation) < FARTHEST_COORDINATE))
        return true;
    float aspect = (float)scene->shot.width / (float)scene->shot.height;
    float distances[VIEW_RAY_COUNT];
    vec3 points[VIEW_RAY_COUNT];
    size_t count = 0;
    for (uint32_t first = 0; first < VIEW_RAY_COUNT; first += PACKET_SIZE) {
        struct packet packet;
        packet_clear(&packet);
        for (int lane = 0; lane < PACKET_SIZE; lane++) {
            struct square_point point =
                sample_lattice(first + (uint32_t)lane, VIEW_RAY_COUNT, 1u << 31);
            float x = (2 * point.u - 1) * aspect, y = 2 * point.v - 1;
            packet_set_ray(&packet, lane, view_origin(&camera, x, y),
                           vec3_normalize(view_direction(&camera, x, y)), RAY_FOREVER);
        }
        packet_set_unseen(&packet, HIDDEN_FROM_CAMERA);
        rays_intersect_still(scene, &packet);
        for (int lane = 0; lane < PACKET_SIZE; lane++)
            if (packet.instance[lane] != NO_INSTANCE) {
                points[count] = packet_hit_point(&packet, lane);
                distances[count++] = packet.distance[lane];
            }
    }
    qsort(distances, count, sizeof *distances, compare_floats);
    for (size_t index = 0; index < count; index++) {
        float distance = camera.is_parallel
                             ? PARALLEL_DISTANCE * vec3_length(camera.map.column[1])
                             : float_max(distances[count / 2],
                                         vec3_distance(points[index], camera.map.translation));
        if (!add_focus(sizing, points[index],
                       float_max(distance * size_per_distance, 1e-5f * sizing->patch_size)))
            return false;
    }
    return true;
}

static float longest_extent(const struct sizing *sizing, const struct scene *scene) {
    float longest = 0;
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        const struct mesh *mesh = instance_rest_mesh(&scene->instances[index]);
        vec3 extent =
            vec3_multiply(vec3_subtract(mesh->upper, mesh->lower), sizing->instance_scales[index]);
        longest =
            sizing->instance_areas[index] > 0 ? float_max(longest, vec3_largest(extent)) : longest;
    }
    return longest;
}

bool sizing_build(struct sizing *sizing, const struct scene *scene, uint32_t patch_count) {
    *sizing = (struct sizing){.patch_count = patch_count};
    double area = 0;
    if (!measure_instances(sizing, scene, &area))
        return false;
    sizing->area = area;
    sizing->slender_size =
        longest_extent(sizing, scene) / (MOST_SLENDERNESS * sqrtf((float)patch_count));
    sizing->patch_size = sizing->smallest_size =
        area > 0 ? float_max((float)sqrt(area / patch_count), sizing->slender_size) : 1;
    /* A room has about sixteen times the square of the distance that one sees across it. */
    float size_per_distance = sqrtf(16.0f / (float)patch_count);
    for (uint32_t index = 0; index < plan_key_count(scene); index++)
        if (!add_view_foci(sizing, scene, plan_camera(scene, index), size_per_distance))
            return false;
    sizing->crowd = crowd_find(scene, sizing->instance_scales, patch_count, sizing->patch_size);
    return sizing->crowd;
}

float sizing_growth(const struct sizing *sizing, double added_area) {
    double area = sizing->area + added_area;
    return added_area != 0 && area > 0
               ? float_max((float)sqrt(area / sizing->patch_count), sizing->slender_size) /
                     sizing->patch_size
               : 1;
}

/* Each instance answers only for its own change, so that a sequence leaves the patches of a
 * character beside it as they are. */
void sizing_update(struct sizing *sizing, const struct scene *scene) {
    sizing->added_area = 0;
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        const struct instance *instance = &scene->instances[index];
        if (!instance->is_reshaped)
            continue;
        double added = instance_area(instance_rest_mesh(instance), sizing->instance_scales[index]) -
                       sizing->instance_areas[index];
        sizing->growths[index] = sizing_growth(sizing, added);
        sizing->added_area += added;
    }
}

void sizing_clear(struct sizing *sizing) {
    free(sizing->instance_areas);
    free(sizing->growths);
    free(sizing->instance_scales);
    free(sizing->foci);
    free(sizing->crowd);
    *sizing = (struct sizing){0};
}

float sizing_at(const struct sizing *sizing, vec3 position, float radius) {
    float size = sizing->patch_size;
    for (size_t index = 0; index < sizing->focus_count; index++) {
        const struct focus *focus = &sizing->foci[index];
        size = float_min(size,
                         float_max(focus->patch_size,
                                   GROWTH * (vec3_distance(position, focus->position) - radius)));
    }
    return size;
}

float sizing_for_instance(const struct sizing *sizing, const struct scene *scene,
                          uint32_t instance_index) {
    const struct instance *instance = &scene->instances[instance_index];
    if (sizing_is_coarse(sizing, instance_index))
        return sizing->crowd[instance_index].patch_size;
    if (!instance->is_moving)
        return sizing->patch_size;
    /* It may pass any focus, but a large one cannot be fine all over. */
    const struct mesh *mesh = instance_rest_mesh(instance);
    vec3 extent = vec3_multiply(vec3_subtract(mesh->upper, mesh->lower),
                                sizing->instance_scales[instance_index]);
    float growth = sizing->growths[instance_index];
    return float_clamp(vec3_largest(extent) / 48, growth * sizing->smallest_size,
                       growth * sizing->patch_size);
}
