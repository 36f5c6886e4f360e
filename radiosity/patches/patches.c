#include "radiosity/patches/patches.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/patches/idle.h"
#include "radiosity/patches/outlooks.h"
#include "radiosity/patches/shared_cuts.h"

/* Far above what any scene is cut into, and low enough for every index to fit its field. */
#define MOST_PATCHES 100000000u

/* Of either the reshaped instances, or all the others. */
struct cutting {
    const struct scene *scene;
    bool is_reshaped;
    struct team team;
    struct contrast contrast; /* only for the others */
    struct cutter *cutters;
    struct cut_chart *results;
    size_t count;
};

static bool is_cut(const struct cutting *cutting, uint32_t instance_index) {
    const struct instance *instance = &cutting->scene->instances[instance_index];
    return instance->is_reshaped == cutting->is_reshaped &&
           (instance->is_moving || instance->is_visible);
}

static uint32_t charts_index(const struct scene *scene, uint32_t instance_index) {
    const struct instance *instance = &scene->instances[instance_index];
    return instance->is_reshaped ? scene->shot.mesh_count + instance_index : instance->mesh_index;
}

/* Copies of a mesh share its charts, made for the largest of them. */
static bool build_charts(struct patch_set *set, const struct cutting *cutting) {
    const struct scene *scene = cutting->scene;
    struct order {
        const struct mesh *mesh;
        vec3 scale;
        float size;
        uint32_t copy_count;
    } *orders = array_create(set->charts_count, sizeof *orders);
    if (!orders)
        return false;
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        struct order *order = &orders[charts_index(scene, index)];
        if (is_cut(cutting, index))
            *order = (struct order){instance_rest_mesh(&scene->instances[index]),
                                    vec3_max(order->scale, set->instance_scales[index]),
                                    set->sizing.smallest_size * set->sizing.growths[index],
                                    order->copy_count + 1};
    }
    bool has_memory = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_memory)
    for (uint32_t index = 0; index < set->charts_count; index++) {
        vec3 scale = orders[index].scale;
        float size = orders[index].size;
        if (!orders[index].mesh)
            continue;
        charts_clear(&set->charts[index]);
        has_memory =
            has_memory && charts_build(&set->charts[index], orders[index].mesh,
                                       vec3_make(size / scale.x, size / scale.y, size / scale.z),
                                       orders[index].copy_count);
    }
    free(orders);
    return has_memory;
}

static bool plan_cutters(struct patch_set *set, struct cutting *cutting,
                         struct chart_grid **grids) {
    const struct scene *scene = cutting->scene;
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (is_cut(cutting, index))
            cutting->count += set->charts[charts_index(scene, index)].count;
    cutting->cutters = array_create(cutting->count, sizeof *cutting->cutters);
    cutting->results = array_create(cutting->count, sizeof *cutting->results);
    free(*grids);
    *grids = array_create(cutting->count, sizeof **grids);
    if (!cutting->cutters || !cutting->results || !*grids)
        return false;
    size_t next = 0;
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        if (!is_cut(cutting, index))
            continue;
        const struct charts *charts = &set->charts[charts_index(scene, index)];
        set->instance_grids[index] =
            (struct instance_grids){charts->triangle_charts, *grids + next};
        struct crowd_place *place = &set->sizing.crowd[index];
        place->has_crowded_patches = place->is_member || charts->are_thickets;
        const struct cut_chart *originals =
            &cutting->results[set->instance_grids[place->original].grids - *grids];
        for (uint32_t chart = 0; chart < charts->count; chart++)
            cutting->cutters[next++] =
                (struct cutter){scene,
                                &set->sizing,
                                &cutting->contrast,
                                charts,
                                index,
                                chart,
                                place->original == index ? NULL : &originals[chart]};
    }
    return true;
}

static bool run_cutters(struct cutting *cutting) {
    /* Unlike processors may find other charts. Each member then cuts all of its own. */
    if (!team_has_same(&cutting->team, (uint32_t)cutting->count))
        cutting->team = (struct team){0};
    bool has_memory = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_memory)
    for (size_t index = 0; index < cutting->count; index++)
        if (shared_cuts_owns(&cutting->team, index) && !cutting->cutters[index].original)
            has_memory =
                has_memory && cutter_run(&cutting->cutters[index], &cutting->results[index]);
    if (!has_memory || !shared_cuts_exchange(&cutting->team, cutting->results, cutting->count))
        return false;
#pragma omp parallel for schedule(dynamic, 256) reduction(&& : has_memory)
    for (size_t index = 0; index < cutting->count; index++)
        if (cutting->cutters[index].original)
            has_memory =
                has_memory && cutter_copy(&cutting->cutters[index], &cutting->results[index]);
    return has_memory;
}

static void count_chart(struct patch_totals *totals, const struct cut_chart *chart) {
    totals->patch_count += chart->patch_count;
    totals->fork_count += chart->fork_count;
    totals->link_count += chart->link_count;
}

static uint32_t shift_link(uint32_t link, struct patch_totals before) {
    return link + (uint32_t)(link & LINK_IS_FORK ? before.fork_count : before.patch_count);
}

static void append_chart(struct patch_set *set, const struct cut_chart *chart,
                         struct patch_totals before) {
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

static bool make_room(struct patch_set *set, struct patch_totals kept, struct patch_totals totals) {
    return totals.patch_count <= MOST_PATCHES && totals.link_count <= UINT32_MAX &&
           ARRAY_RESERVE(set->patches, kept.patch_count, totals.patch_count) &&
           ARRAY_RESERVE(set->forks, kept.fork_count, totals.fork_count) &&
           ARRAY_RESERVE(set->links, kept.link_count, totals.link_count);
}

/* They follow the fixed ones, of which there are none at first. */
static bool join_charts(struct patch_set *set, struct cutting *cutting, struct chart_grid *grids) {
    struct patch_totals before = set->fixed, totals = before;
    for (size_t index = 0; index < cutting->count; index++)
        count_chart(&totals, &cutting->results[index]);
    if (!make_room(set, before, totals))
        return false;
    set->all = totals;
    set->count = (uint32_t)totals.patch_count;
    for (size_t index = 0; index < cutting->count; index++) {
        struct cut_chart *chart = &cutting->results[index];
        grids[index] = chart->grid;
        grids[index].first_link = (uint32_t)before.link_count;
        append_chart(set, chart, before);
        count_chart(&before, chart);
        cut_chart_clear(chart);
    }
    if (!cutting->is_reshaped)
        set->fixed = totals;
    return true;
}

static bool cut_instances(struct patch_set *set, const struct scene *scene, bool is_reshaped,
                          struct team team) {
    struct cutting cutting = {.scene = scene, .is_reshaped = is_reshaped, .team = team};
    struct chart_grid **grids = is_reshaped ? &set->reshaped_grids : &set->grids;
    bool has_memory =
        (is_reshaped || contrast_prepare(&cutting.contrast, scene, set->sizing.area)) &&
        build_charts(set, &cutting) && plan_cutters(set, &cutting, grids) &&
        run_cutters(&cutting) && join_charts(set, &cutting, *grids);
    for (size_t index = 0; cutting.results && index < cutting.count; index++)
        cut_chart_clear(&cutting.results[index]);
    free(cutting.results);
    free(cutting.cutters);
    lamps_clear(&cutting.contrast.emitters);
    return has_memory;
}

static bool find_anchors(struct patch_set *set, const struct scene *scene) {
    size_t count = (set->count - set->fixed.patch_count) * PATCH_POINT_COUNT;
    free(set->anchors);
    set->anchors = array_create(count, sizeof *set->anchors);
    for (size_t index = 0; set->anchors && index < count; index++) {
        const struct patch *patch =
            &set->patches[set->fixed.patch_count + index / PATCH_POINT_COUNT];
        set->anchors[index] =
            piece_point_weights(instance_rest_mesh(&scene->instances[patch->instance_index]),
                                &patch->points[index % PATCH_POINT_COUNT]);
    }
    return set->anchors;
}

bool patch_set_recut(struct patch_set *set, const struct scene *scene) {
    struct sizing *sizing = &set->sizing;
    sizing_update(sizing, scene);
    float growth = sizing_growth(sizing, sizing->added_area),
          smallest_size = growth * sizing->smallest_size;
    set->area = fmax(sizing->area + sizing->added_area, 0);
    set->area_in_view = (double)sizing->patch_count * smallest_size * smallest_size;
    set->near_distance = NEAR_WIDTHS * growth * sizing->patch_size;
    set->rest_version = scene->rest_version;
    return cut_instances(set, scene, true, (struct team){0}) && find_anchors(set, scene);
}

static bool fill_set(struct patch_set *set, const struct scene *scene, uint32_t patch_count,
                     struct team team) {
    set->charts_count = scene->shot.mesh_count + scene->instance_count;
    set->charts = array_create(set->charts_count, sizeof *set->charts);
    set->instance_grids = array_create(scene->instance_count, sizeof *set->instance_grids);
    if (!set->charts || !set->instance_grids || !sizing_build(&set->sizing, scene, patch_count))
        return false;
    set->instance_scales = set->sizing.instance_scales;
    return cut_instances(set, scene, false, team) && patch_set_recut(set, scene);
}

struct patch_set *patch_set_create(const struct scene *scene, uint32_t patch_count,
                                   struct team team, struct error *err) {
    struct patch_set *set = array_create(1, sizeof *set);
    if (set && fill_set(set, scene, patch_count, team)) {
        patch_set_pose(set, scene);
        if (outlooks_find(set, scene, team_has_same(&team, set->count) ? team : (struct team){0}) &&
            idle_merge(set) && openings_find(set, scene))
            return set;
    }
    patch_set_destroy(set);
    error_out_of_memory(err);
    return NULL;
}

void patch_set_destroy(struct patch_set *set) {
    if (!set)
        return;
    for (uint32_t index = 0; set->charts && index < set->charts_count; index++)
        charts_clear(&set->charts[index]);
    free(set->charts);
    sizing_clear(&set->sizing);
    free(set->anchors);
    free(set->reshaped_grids);
    free(set->instance_grids);
    free(set->grids);
    free(set->links);
    free(set->forks);
    free(set->patches);
    free(set);
}
