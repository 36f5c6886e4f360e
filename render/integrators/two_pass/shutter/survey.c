#include "render/integrators/two_pass/shutter/survey.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/integrators/two_pass/shutter/tolerances.h"
#include "render/integrators/two_pass/tiles.h"

/* That of the nearest power of two. */
static uint32_t depth_for(float count, float most) {
    return (uint32_t)(log2f(float_clamp(count, 1, float_max(most, 1))) + 0.5f);
}

/* What the poses say of all objects together. */
struct unrest {
    float pixels, solve_count, flicker;
};

/* Bounced light changes once a lamp, or a thing as large as a patch, has moved by a patch. */
static void add_unrest(struct unrest *unrest, const struct travel *travel, float near_distance,
                       float size) {
    float bulk = float_min(size * size / (near_distance * near_distance), 1),
          shift = travel->comes_or_goes ? INFINITY : travel->distance / near_distance;
    unrest->pixels = float_max(unrest->pixels, travel->pixels);
    unrest->solve_count =
        float_max(float_max(bulk * shift, travel->beam_widths), unrest->solve_count);
    unrest->flicker = float_max(unrest->flicker, travel->flicker);
}

static bool gives_light(const struct instance *instance) {
    bool emits = false;
    for (uint32_t index = 0; index < instance->mesh->material_count; index++)
        emits |=
            !instance->bsdfs[index].only_shows && vec3_largest(instance->bsdfs[index].emission) > 0;
    return emits;
}

static struct unrest measure_travels(struct survey *survey, const struct travel_query *query) {
    const struct scene *scene = query->scene;
    float near_distance = survey->lighting->patches->near_distance;
    struct unrest unrest = {0};
    struct mover *mover = survey->movers;
    for (const struct instance *instance = scene->instances;
         instance < scene->instances + scene->instance_count; instance++) {
        if (!shot_object(&scene->shot, instance->object_index).changes)
            continue;
        struct travel travel = travel_of_object(query, instance->object_index, instance);
        add_unrest(&unrest, &travel, near_distance,
                   gives_light(instance) ? near_distance : instance->radius);
        if (instance->is_moving)
            *mover++ = (struct mover){travel, vec3_all(INFINITY), vec3_all(-INFINITY)};
    }
    for (uint32_t index = 0; index < scene->shot.object_count; index++) {
        struct shot_object object = shot_object(&scene->shot, index);
        if (object.kind != OBJECT_POINT || !object.changes)
            continue;
        struct travel travel = travel_of_object(query, index, NULL);
        travel.comes_or_goes = false; /* that is in its flicker */
        add_unrest(&unrest, &travel, near_distance, near_distance);
    }
    return unrest;
}

static size_t group_count(const struct survey *survey) {
    return tiles_count(survey->film) + survey->lighting->scene->moving_count;
}

static void place_probes(struct survey *survey) {
    const struct scene *scene = survey->lighting->scene;
    uint32_t tile_count = tiles_count(survey->film), columns = tiles_across(survey->film);
#pragma omp parallel for schedule(dynamic, 16)
    for (size_t group = 0; group < group_count(survey); group++) {
        struct light_probe *probes = &survey->probes[group * PACKET_SIZE];
        if (group < tile_count)
            light_probes_for_tile(scene, &survey->lens, (uint32_t)group % columns * TILE_SIZE,
                                  (uint32_t)group / columns * TILE_SIZE, probes);
        else
            light_probes_for_instance(scene, &survey->lens,
                                      scene->moving_instances[group - tile_count], probes);
    }
}

bool survey_begin(struct survey *survey) {
    const struct scene *scene = survey->lighting->scene;
    survey->lens = lens_at(scene, survey->film);
    survey->movers = array_create(scene->moving_count, sizeof *survey->movers);
    survey->probes = array_create(group_count(survey) * PACKET_SIZE, sizeof *survey->probes);
    if (!survey->movers || !survey->probes)
        return false;
    struct travel_query query = {
        scene, scene->timing.sweep, eye_middle_cone(survey->lens.views),
        REACH_SHARE * (float)sqrt(survey->lighting->patches->area_in_view) + 1e-30f,
        survey->settings->most_slice_count};
    survey->camera = travel_of_camera(&query);
    struct unrest unrest = measure_travels(survey, &query);
    survey->flicker = SLICES_PER_FLICKER * unrest.flicker;
    survey->solve_depth = depth_for(float_max(unrest.solve_count, survey->flicker),
                                    SOLVED_SHARE * (float)survey->settings->most_slice_count);
    if (!survey->lighting->changes_over_time)
        return true;
    survey->look_depth = depth_for(
        float_max(float_max(unrest.pixels / PIXELS_PER_LOOK, unrest.solve_count), FEWEST_LOOKS),
        MOST_LOOKS);
    place_probes(survey);
    return true;
}

/* What spins may point any way between two looks. */
static void enclose(struct mover *mover, const struct instance *instance) {
    if (!instance->is_visible)
        return;
    bool spins = mover->travel.sweep_count > 1;
    vec3 radius = vec3_all(instance->radius);
    mover->lower =
        vec3_min(mover->lower, spins ? vec3_subtract(instance->center, radius) : instance->lower);
    mover->upper =
        vec3_max(mover->upper, spins ? vec3_add(instance->center, radius) : instance->upper);
}

uint64_t survey_look(struct survey *survey) {
    const struct scene *scene = survey->lighting->scene;
    for (uint32_t index = 0; index < scene->moving_count; index++)
        enclose(&survey->movers[index], &scene->instances[scene->moving_instances[index]]);
    uint64_t ray_count = 0;
#pragma omp parallel for schedule(dynamic, 64) reduction(+ : ray_count)
    for (size_t index = 0; index < group_count(survey) * PACKET_SIZE; index++)
        light_probe_look(&survey->probes[index], survey->lighting, survey->settings, &ray_count);
    return ray_count;
}

/* The slices that a packet of probes asks for. */
static float wanted_by(const struct survey *survey, size_t group) {
    float change = 0, drag = 0, way = 0;
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        const struct light_probe *probe = &survey->probes[group * PACKET_SIZE + (size_t)lane];
        change += probe->change_levels / PACKET_SIZE;
        drag = float_max(drag, probe->is_dragged ? probe->way_pixels : 0);
        way = float_max(way, probe->way_pixels);
    }
    float count = change / (CHANGE_PER_SLICE * survey->settings->noise_levels),
          motion = count > 1 ? INFINITY : float_max(way, survey->camera.pixels) / HIDDEN_DRAG;
    return float_max(float_max(count, drag / HIDDEN_DRAG), float_min(survey->flicker, motion));
}

/* A small mover may pass between the probes of the tiles. */
static void cover_mover(const struct survey *survey, uint32_t index, float *counts) {
    const struct mover *mover = &survey->movers[index];
    float count = mover->travel.comes_or_goes
                      ? INFINITY
                      : float_max(float_min(wanted_by(survey, tiles_count(survey->film) + index),
                                            mover->travel.pixels / HIDDEN_DRAG),
                                  (float)mover->travel.sweep_count);
    if (!(mover->lower.x <= mover->upper.x))
        return;
    struct tile_range range =
        tiles_under(survey->film, lens_cover(&survey->lens, mover->lower, mover->upper));
    for (uint32_t y = range.top; y < range.bottom; y++)
        for (uint32_t x = range.left; x < range.right; x++) {
            float *own = &counts[y * tiles_across(survey->film) + x];
            *own = float_max(*own, count);
        }
}

static float most_beside(const struct film *film, const float *counts, uint32_t index) {
    uint32_t columns = tiles_across(film), x = index % columns;
    float most = float_max(x ? counts[index - 1] : 0, x + 1 < columns ? counts[index + 1] : 0);
    most = float_max(most, index >= columns ? counts[index - columns] : 0);
    return float_max(most, index + columns < tiles_count(film) ? counts[index + columns] : 0);
}

bool survey_finish(const struct survey *survey, uint8_t *depths) {
    uint32_t tile_count = tiles_count(survey->film);
    float most = (float)survey->settings->most_slice_count,
          *own = array_create(2 * (size_t)tile_count, sizeof *own), *counts = own + tile_count;
    if (!own)
        return false;
    for (uint32_t index = 0; index < tile_count; index++)
        own[index] = float_min(wanted_by(survey, index), most);
    for (uint32_t index = 0; index < tile_count; index++)
        counts[index] = float_max(float_max(own[index], (float)survey->camera.sweep_count),
                                  NEIGHBOUR_SHARE * most_beside(survey->film, own, index));
    for (uint32_t index = 0; index < survey->lighting->scene->moving_count; index++)
        cover_mover(survey, index, counts);
    for (uint32_t index = 0; index < tile_count; index++)
        depths[index] = (uint8_t)depth_for(counts[index], most);
    free(own);
    return true;
}

void survey_clear(struct survey *survey) {
    free(survey->movers);
    free(survey->probes);
}
