#include "radiosity/patches/patches.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/patches/cutter.h"

/* Far above what any scene is cut into, and low enough for every index to fit its field. */
#define MOST_PATCHES 100000000u

struct cutting {
    const struct scene *scene;
    struct sizing sizing;
    struct lamps lamps;
    struct cutter *cutters;
    struct cut_chart *results;
    size_t count;
};

static bool ever_shows(const struct instance *instance) {
    return instance->is_moving || instance->is_visible;
}

/* Copies of a mesh share its charts, made for the largest of them. */
static bool build_charts(struct patch_set *set, const struct cutting *cutting) {
    const struct scene *scene = cutting->scene;
    vec3 *scales = array_create(set->mesh_count, sizeof *scales);
    if (!scales)
        return false;
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        vec3 *scale = &scales[scene->instances[index].mesh_index];
        if (ever_shows(&scene->instances[index]))
            *scale = vec3_max(*scale, cutting->sizing.instance_scales[index]);
    }
    bool has_memory = true;
    float size = cutting->sizing.smallest_size;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_memory)
    for (uint32_t index = 0; index < set->mesh_count; index++) {
        vec3 scale = scales[index];
        if (scale.x > 0)
            has_memory = has_memory &&
                         charts_build(&set->mesh_charts[index], scene->shot.meshes[index],
                                      vec3_make(size / scale.x, size / scale.y, size / scale.z));
    }
    free(scales);
    return has_memory;
}

static bool plan_cutters(struct patch_set *set, struct cutting *cutting) {
    const struct scene *scene = cutting->scene;
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (ever_shows(&scene->instances[index]))
            cutting->count += set->mesh_charts[scene->instances[index].mesh_index].count;
    cutting->cutters = array_create(cutting->count, sizeof *cutting->cutters);
    cutting->results = array_create(cutting->count, sizeof *cutting->results);
    set->grids = array_create(cutting->count, sizeof *set->grids);
    if (!cutting->cutters || !cutting->results || !set->grids)
        return false;
    size_t next = 0;
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        const struct charts *charts = &set->mesh_charts[scene->instances[index].mesh_index];
        set->instance_grids[index] =
            (struct instance_grids){charts->triangle_charts, set->grids + next};
        for (uint32_t chart = 0; chart < charts->count && ever_shows(&scene->instances[index]);
             chart++)
            cutting->cutters[next++] =
                (struct cutter){scene, &cutting->sizing, &cutting->lamps, charts, index, chart};
    }
    return true;
}

static bool run_cutters(struct cutting *cutting) {
    bool has_memory = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_memory)
    for (size_t index = 0; index < cutting->count; index++)
        has_memory = has_memory && cutter_run(&cutting->cutters[index], &cutting->results[index]);
    return has_memory;
}

struct totals {
    size_t patch_count, fork_count, link_count;
};

static void count_chart(struct totals *totals, const struct cut_chart *chart) {
    totals->patch_count += chart->patch_count;
    totals->fork_count += chart->fork_count;
    totals->link_count += chart->link_count;
}

static uint32_t shift_link(uint32_t link, struct totals before) {
    return link + (uint32_t)(link & LINK_IS_FORK ? before.fork_count : before.patch_count);
}

static void append_chart(struct patch_set *set, const struct cut_chart *chart,
                         struct totals before) {
    for (size_t index = 0; index < chart->patch_count; index++)
        set->patches[before.patch_count + index] = chart->patches[index];
    for (size_t index = 0; index < chart->link_count; index++)
        set->links[before.link_count + index] = shift_link(chart->links[index], before);
    for (size_t index = 0; index < chart->fork_count; index++) {
        const struct fork *fork = &chart->forks[index];
        set->forks[before.fork_count + index] = (struct fork){
            fork->plane, {shift_link(fork->links[0], before), shift_link(fork->links[1], before)}};
    }
}

static bool join_charts(struct patch_set *set, struct cutting *cutting) {
    struct totals totals = {0};
    for (size_t index = 0; index < cutting->count; index++)
        count_chart(&totals, &cutting->results[index]);
    if (totals.patch_count > MOST_PATCHES || totals.link_count > UINT32_MAX)
        return false;
    set->count = (uint32_t)totals.patch_count;
    set->patches = array_create(totals.patch_count, sizeof *set->patches);
    set->forks = array_create(totals.fork_count, sizeof *set->forks);
    set->links = array_create(totals.link_count, sizeof *set->links);
    if (!set->patches || !set->forks || !set->links)
        return false;
    struct totals before = {0};
    for (size_t index = 0; index < cutting->count; index++) {
        struct cut_chart *chart = &cutting->results[index];
        set->grids[index] = chart->grid;
        set->grids[index].first_link = (uint32_t)before.link_count;
        append_chart(set, chart, before);
        count_chart(&before, chart);
        cut_chart_clear(chart);
    }
    return true;
}

static bool fill_set(struct patch_set *set, const struct scene *scene, uint32_t patch_count) {
    set->mesh_count = scene->shot.mesh_count;
    set->mesh_charts = array_create(set->mesh_count, sizeof *set->mesh_charts);
    set->instance_grids = array_create(scene->instance_count, sizeof *set->instance_grids);
    struct cutting cutting = {.scene = scene};
    bool has_memory = set->mesh_charts && set->instance_grids &&
                      sizing_build(&cutting.sizing, scene, patch_count) &&
                      lamps_build(&cutting.lamps, scene, cutting.sizing.area) &&
                      build_charts(set, &cutting) && plan_cutters(set, &cutting) &&
                      run_cutters(&cutting) && join_charts(set, &cutting);
    for (size_t index = 0; cutting.results && index < cutting.count; index++)
        cut_chart_clear(&cutting.results[index]);
    free(cutting.results);
    free(cutting.cutters);
    set->area = cutting.sizing.area;
    set->area_in_view =
        (double)patch_count * cutting.sizing.smallest_size * cutting.sizing.smallest_size;
    set->instance_scales = cutting.sizing.instance_scales;
    cutting.sizing.instance_scales = NULL;
    set->near_distance = NEAR_WIDTHS * cutting.sizing.patch_size;
    lamps_clear(&cutting.lamps);
    sizing_clear(&cutting.sizing);
    return has_memory;
}

/* One ray from each of its points, along a spiral over the hemisphere. */
static bool has_plain_view(const struct patch *patch, const struct scene *scene) {
    struct packet packet;
    packet_clear(&packet);
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++) {
        struct surface surface = patch_surface(patch, scene, point);
        struct affine frame =
            affine_about(surface_ray_origin(&surface, surface.normal), surface.normal);
        struct square_point place = sample_lattice(point, PATCH_POINT_COUNT, 1u << 31),
                            circle = circle_point(place.v);
        vec3 direction =
            vec3_make(sqrtf(place.u) * circle.u, sqrtf(place.u) * circle.v, sqrtf(1 - place.u));
        packet_set_ray(&packet, (int)point, frame.translation, affine_direction(&frame, direction),
                       RAY_FOREVER);
    }
    rays_intersect_still(scene, &packet);
    int close_count = 0, sky_count = 0;
    for (int lane = 0; lane < PATCH_POINT_COUNT; lane++) {
        sky_count += packet.instance[lane] == NO_INSTANCE;
        /* Only within a solid: in a crevice, all the light comes by the few rays that escape. */
        close_count +=
            (patch->is_back || packet_hits_back(&packet, lane)) &&
            packet.distance[lane] < SHUT_IN_WIDTHS * sqrtf(patch->area) &&
            !instance_bsdf(&scene->instances[packet.instance[lane]], packet.triangle[lane])
                 ->is_specular;
    }
    /* A patch in the open may yet see a moving instance, or a map on the sky. The back of a wall is
     * seldom in view. */
    return close_count == PATCH_POINT_COUNT ||
           (sky_count == PATCH_POINT_COUNT && !scene->dome.map &&
            (patch->is_back || !scene->moving_count));
}

static void find_plain_views(struct patch_set *set, const struct scene *scene) {
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t index = 0; index < set->count; index++) {
        struct patch *patch = &set->patches[index];
        const struct instance *instance = &scene->instances[patch->instance_index];
        patch->has_plain_view = !patch->is_small && instance->is_visible && !instance->is_moving &&
                                patch_bsdf(patch, scene)->translucent == 0 &&
                                has_plain_view(patch, scene);
    }
}

struct patch_set *patch_set_create(const struct scene *scene, uint32_t patch_count,
                                   struct error *err) {
    struct patch_set *set = array_create(1, sizeof *set);
    if (set && fill_set(set, scene, patch_count)) {
        find_plain_views(set, scene);
        return set;
    }
    patch_set_destroy(set);
    error_out_of_memory(err);
    return NULL;
}

void patch_set_destroy(struct patch_set *set) {
    if (!set)
        return;
    for (uint32_t index = 0; set->mesh_charts && index < set->mesh_count; index++)
        charts_clear(&set->mesh_charts[index]);
    free(set->mesh_charts);
    free(set->instance_scales);
    free(set->instance_grids);
    free(set->grids);
    free(set->links);
    free(set->forks);
    free(set->patches);
    free(set);
}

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
