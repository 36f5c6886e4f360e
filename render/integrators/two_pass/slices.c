#include "render/integrators/two_pass/slices.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/integrators/two_pass/shutter_survey.h"

/* Without a solve, the light is no memo of any time, and must not be taken for one. */
static bool light(const struct slicer *slicer, struct timing timing, bool solves,
                  struct error *err) {
    double start = statistics_clock();
    if (!scene_set_timing(slicer->scene, timing, err))
        return false;
    slicer->statistics->seconds[STAGE_SCENE] += statistics_clock() - start;
    bool is_stale = !solves && !lighting_is_current(slicer->lighting);
    bool is_lit =
        (!is_stale || lighting_follow_lamps(slicer->lighting) || error_out_of_memory(err)) &&
        lighting_update(slicer->lighting, film_pixel_count(slicer->film), slicer->statistics, err);
    slicer->scene->light_version += is_stale;
    return is_lit;
}

/* Lamps keep their mean strengths, since a change in those alone needs no slices. The first and
 * last looks are at the shutter's ends, and the rest out of step with any spin. Half as many solves
 * as the slices will have show where bounced light changes. */
static bool look_over(const struct slicer *slicer, struct survey *survey, struct error *err) {
    uint32_t count = 1u << survey->look_depth,
             solve_step =
                 survey->solve_depth <= survey->look_depth ? 2 * count >> survey->solve_depth : 1;
    for (uint32_t index = 0; index <= count; index++) {
        double jitter = index % count ? (bits_to_unit(index * 0x9e3779b9u) - 0.5) / 2 : 0,
               time = timing_within(slicer->whole.sweep, (index + jitter) / count);
        uint32_t version = slicer->scene->light_version;
        if (!light(slicer, (struct timing){time, {time, time}, slicer->whole.mean},
                   index % solve_step == solve_step / 2 && survey->solve_depth, err))
            return false;
        double start = statistics_clock();
        if (!index || version != slicer->scene->light_version)
            slicer->statistics->ray_count[STAGE_PIXELS] += survey_look(survey);
        slicer->statistics->seconds[STAGE_PIXELS] += statistics_clock() - start;
    }
    return survey->solve_depth || light(slicer, slicer->whole, false, err);
}

/* Ranks on unlike processors might not agree, so the first decides. */
static void share_depths(struct slicer *slicer) {
    const struct team *team = &slicer->lighting->team;
    uint32_t tile_count = tiles_count(slicer->film);
    if (team->index)
        memset(slicer->depths, 0, tile_count);
    if (team->count > 1)
        team->merge(team->context, slicer->depths, tile_count);
    for (uint32_t index = 0; index < tile_count; index++)
        slicer->used_depths |= 1u << slicer->depths[index];
}

bool slicer_plan(struct slicer *slicer, struct error *err) {
    struct survey survey = {slicer->lighting, slicer->settings, .film = slicer->film};
    slicer->depths = array_create(tiles_count(slicer->film), sizeof *slicer->depths);
    if (!slicer->depths)
        return error_out_of_memory(err);
    bool is_planned = (survey_begin(&survey) || error_out_of_memory(err)) &&
                      (!survey.look_depth || look_over(slicer, &survey, err)) &&
                      (survey_finish(&survey, slicer->depths) || error_out_of_memory(err));
    slicer->solve_depth = survey.solve_depth;
    survey_clear(&survey);
    if (is_planned)
        share_depths(slicer);
    return is_planned;
}

/* The first slice replaces what was there. */
static void add_part(struct film *film, const struct film *part, const struct slice *slice) {
    struct light_parts *sums = film_parts(film), *parts = film_parts(part);
#pragma omp parallel for
    for (uint32_t y = 0; y < film->height; y++)
        for (uint32_t left = 0; left < film->width; left += TILE_SIZE)
            for (uint32_t x = left;
                 slice_has_pixel(slice, film, left, y) && x < left + TILE_SIZE && x < film->width;
                 x++) {
                size_t index = (size_t)y * film->width + x;
                if (sums && !slice->index)
                    sums[index] = (struct light_parts){0};
                if (sums)
                    parts_add(&sums[index], &parts[index], 1 / (float)slice_count(slice));
                film_color(film)[index] =
                    vec3_add_scaled(slice->index ? film_color(film)[index] : vec3_all(0),
                                    film_color(part)[index], 1 / (float)slice_count(slice));
            }
}

static bool light_slice(const struct slicer *slicer, const struct slice *slice, bool solves,
                        struct error *err) {
    struct interval span = timing_slice(slicer->whole.sweep, slice->index, slice_count(slice));
    return light(slicer, timing_over(timing_within(span, 0.5), span), solves, err);
}

/* The slices of the depths that have a bit, within one that has been solved. */
static bool draw_within(const struct slicer *slicer, struct slice solved, unsigned depths,
                        struct film *part, struct error *err) {
    for (depths &= slicer->used_depths & ~1u; depths; depths &= depths - 1) {
        struct slice slice = {slicer->depths, .depth = (uint32_t)__builtin_ctz(depths)};
        uint32_t count = 1u << (slice.depth - solved.depth);
        for (slice.index = solved.index * count; slice.index < (solved.index + 1) * count;
             slice.index++) {
            if (!light_slice(slicer, &slice, false, err) ||
                !painter_draw(slicer->painter, &slice, part, err))
                return false;
            add_part(slicer->film, part, &slice);
        }
    }
    return true;
}

/* Tiles of a lesser depth than the solves change too little to need those. */
bool slicer_draw(const struct slicer *slicer, struct error *err) {
    if (slicer->used_depths == 1)
        return true;
    struct image *image = image_create(slicer->film->width, slicer->film->height, err);
    if (!image)
        return false;
    struct film part = film_over(image);
    part.region = slicer->film->region;
    unsigned deep =
        slicer->solve_depth ? slicer->used_depths >> slicer->solve_depth << slicer->solve_depth : 0;
    bool is_drawn =
        (!film_parts(slicer->film) || FILM_CHANNEL(&part, PARTS_CHANNEL, struct light_parts) ||
         error_out_of_memory(err)) &&
        draw_within(slicer, (struct slice){0}, ~deep, &part, err);
    for (struct slice solved = {.depth = slicer->solve_depth};
         is_drawn && deep && solved.index < slice_count(&solved); solved.index++)
        is_drawn = light_slice(slicer, &solved, true, err) &&
                   draw_within(slicer, solved, deep, &part, err);
    film_drop_channels(&part, 1);
    image_destroy(image);
    return is_drawn;
}

void slicer_clear(struct slicer *slicer) {
    free(slicer->depths);
}
