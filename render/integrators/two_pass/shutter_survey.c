#include "render/integrators/two_pass/shutter_survey.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/integrators/two_pass/shutter_tolerances.h"
#include "render/integrators/two_pass/tiles.h"

/* That of the nearest power of two. */
static uint32_t depth_for(float count, float most) {
    return (uint32_t)(log2f(float_clamp(count, 1, float_max(most, 1))) + 0.5f);
}

/* What the poses say of all objects together. */
struct unrest {
    float pixels, solve_count, flicker;
};

/* Flux over pi, as a lamp has it. Little of the light from outside may reach the view. */
static float power_in_view(const struct lighting *lighting) {
    const struct lamps *lamps = &lighting->sources.lamps;
    float outside = vec3_mean(lighting->scene->sky);
    for (size_t index = 0; index < lamps->sun_count; index++)
        outside += lamps->nodes[index].power / PI_F;
    return OUTSIDE_SHARE * outside * (float)lighting->patches->area_in_view +
           (lamps->leaf_count ? lamps->nodes[lamps->sun_count].power : 0);
}

/* Its sway is how much of the bounced light it may change: as a lamp by its power, and as a blocker
 * by its area. */
static void add_unrest(struct unrest *unrest, const struct travel *travel,
                       const struct lighting *lighting, float power, float area) {
    float light_sway = float_min(power / (SWAYING_SHARE * power_in_view(lighting) + 1e-30f), 1),
          sway =
              float_clamp(area / (SWAYING_SHARE * (float)lighting->patches->area_in_view + 1e-30f),
                          light_sway, 1),
          shift = travel->distance / (SOLVED_STEP * lighting->patches->near_distance + 1e-30f);
    unrest->pixels = float_max(unrest->pixels, travel->pixels);
    unrest->solve_count = float_max(sway * (travel->comes_or_goes && area > 0 ? MOST_LOOKS : shift),
                                    unrest->solve_count);
    unrest->solve_count = float_max(light_sway * travel->beam_widths, unrest->solve_count);
    unrest->flicker = float_max(light_sway * travel->flicker, unrest->flicker);
}

static float most_emission(const struct instance *instance) {
    float most = 0;
    for (uint32_t index = 0; index < instance->mesh->material_count; index++)
        most = float_max(most, instance->bsdfs[index].only_shows
                                   ? 0
                                   : vec3_mean(instance->bsdfs[index].emission));
    return most;
}

/* An instance's area is taken for that of its bounding disc, and a point's power for that of one
 * which shines all around. */
static struct unrest measure_travels(struct survey *survey, const struct travel_query *query) {
    const struct scene *scene = query->scene;
    struct unrest unrest = {0};
    struct mover *mover = survey->movers;
    for (const struct instance *instance = scene->instances;
         instance < scene->instances + scene->instance_count; instance++) {
        if (!shot_object(&scene->shot, instance->object_index).changes)
            continue;
        struct travel travel = travel_of_object(query, instance->object_index, instance);
        float area = PI_F * instance->radius * instance->radius;
        add_unrest(&unrest, &travel, survey->lighting, area * most_emission(instance), area);
        if (instance->is_moving)
            *mover++ = (struct mover){travel, vec3_all(INFINITY), vec3_all(-INFINITY)};
    }
    const struct point_light *light = scene->point_lights;
    for (uint32_t index = 0; index < scene->shot.object_count; index++) {
        struct shot_object object = shot_object(&scene->shot, index);
        if (object.kind != OBJECT_POINT)
            continue;
        bool is_sun = light++->is_sun;
        struct travel travel =
            object.changes ? travel_of_object(query, index, NULL) : (struct travel){0};
        add_unrest(&unrest, &travel, survey->lighting, is_sun ? INFINITY : 4 * travel.strength, 0);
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
    survey->fastest_pixels = unrest.pixels;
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

/* The slices that a packet of probes asks for. A change in a small part of a tile counts by its
 * root mean square, unless the part is small because nothing moves far. */
static float wanted_by(const struct survey *survey, size_t group) {
    float change = 0, square = 0, drag = 0, way = 0;
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        const struct light_probe *probe = &survey->probes[group * PACKET_SIZE + (size_t)lane];
        change += probe->change_levels / PACKET_SIZE;
        square += probe->change_levels * probe->change_levels / PACKET_SIZE;
        drag = float_max(drag, probe->is_dragged ? probe->way_pixels : 0);
        way = float_max(way, probe->way_pixels);
    }
    float step = CHANGE_PER_SLICE * survey->settings->noise_levels,
          count = float_max(change / step, float_min(sqrtf(square) / step,
                                                     float_max(survey->fastest_pixels, way))),
          motion = count > 1 ? INFINITY : float_max(way, survey->camera.pixels) / HIDDEN_DRAG;
    return float_max(float_max(count, drag / HIDDEN_DRAG), float_min(survey->flicker, motion));
}

/* A small mover may pass between the probes of the tiles. */
static void cover_mover(const struct survey *survey, uint32_t index, float *counts) {
    const struct mover *mover = &survey->movers[index];
    float wanted = float_max(wanted_by(survey, tiles_count(survey->film) + index),
                             SLICES_PER_FLICKER * mover->travel.flicker);
    float count = mover->travel.comes_or_goes
                      ? INFINITY
                      : float_max(float_min(wanted, mover->travel.pixels / HIDDEN_DRAG),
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
