#include "render/integrators/two_pass/two_pass.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/integrators/two_pass/expense.h"
#include "render/integrators/two_pass/plate.h"
#include "render/integrators/two_pass/slices.h"
#include "render/integrators/two_pass/staging.h"

struct two_pass {
    struct quality_settings settings;
    enum show show;
    struct messages *messages;
    struct scene *scene;
    struct lighting *lighting;
    struct statistics *statistics;
    struct lighting_store store;
    struct painter *painter;
    struct plate *plate; /* of the lighting's still set, or NULL */
    /* The last frame, which holds for as long as nothing changes. */
    struct kept_picture held;
    uint32_t held_version; /* of the light */
    bool draws_pictures;   /* probes and bakes have no use for the still set */
    bool has_warned_unsteady;
};

static struct quality_settings settings_for(struct renderer_options options) {
    struct quality_settings settings = quality_settings(options.quality);
    settings.pixels.is_matte = options.level == LEVEL_RADIOSITY;
    if (options.level == LEVEL_DIRECT || options.show == SHOW_DIRECT)
        settings.lighting.light = LIGHT_DIRECT;
    if (options.show == SHOW_INDIRECT)
        settings.lighting.light = LIGHT_BOUNCED;
    settings.lighting.tells_direct = options.passes & DIFFUSE_PASSES;
    settings.lighting.ignores_bending =
        options.level == LEVEL_DIRECT && options.show != SHOW_INDIRECT;
    return settings;
}

struct two_pass *two_pass_create(struct scene *scene, struct renderer_options options,
                                 struct messages *messages, struct statistics *statistics,
                                 struct error *err) {
    struct two_pass *passes = array_create(1, sizeof *passes);
    if (!passes) {
        error_out_of_memory(err);
        return NULL;
    }
    double start = statistics_clock();
    *passes = (struct two_pass){.settings = settings_for(options),
                                .show = options.show,
                                .store = options.store,
                                .messages = messages,
                                .scene = scene,
                                .statistics = statistics};
    passes->lighting = lighting_create(scene, passes->settings.lighting, options.memory_bytes,
                                       options.cutters, err);
    if (passes->lighting)
        passes->painter =
            painter_create(passes->lighting, passes->settings.pixels, options.show, statistics);
    if (!passes->lighting || !(passes->painter || error_out_of_memory(err))) {
        two_pass_destroy(passes);
        return NULL;
    }
    statistics->patch_count = passes->lighting->patches->count;
    statistics->seconds[STAGE_PATCHES] += statistics_clock() - start;
    return passes;
}

void two_pass_destroy(struct two_pass *passes) {
    if (!passes)
        return;
    kept_picture_clear(&passes->held);
    plate_destroy(passes->plate);
    painter_destroy(passes->painter);
    lighting_destroy(passes->lighting);
    free(passes);
}

static bool update_lighting(const struct two_pass *passes, struct lighting *lighting,
                            size_t pixel_count, struct error *err) {
    return passes->store.update
               ? passes->store.update(passes->store.context, lighting, passes->scene->timing.time,
                                      pixel_count, passes->statistics, err)
               : lighting_update(lighting, pixel_count, passes->statistics, err);
}

/* When patches are cut again, the still set goes with them. */
static bool light_still_set(struct two_pass *passes, size_t pixel_count, struct error *err) {
    struct lighting *lighting = passes->lighting;
    if (lighting->patches->rest_version != passes->scene->rest_version) {
        plate_destroy(passes->plate);
        passes->plate = NULL;
        if (!lighting_follow_shapes(lighting))
            return error_out_of_memory(err);
    }
    if (!lighting->still || !passes->draws_pictures)
        return true;
    if (!passes->plate)
        passes->plate = plate_create(lighting, passes->settings.pixels, passes->statistics);
    return passes->plate ? update_lighting(passes, lighting->still, pixel_count, err)
                         : error_out_of_memory(err);
}

static bool run_pass_one(struct two_pass *passes, struct timing timing, size_t pixel_count,
                         struct error *err) {
    double start = statistics_clock();
    if (!scene_set_timing(passes->scene, timing, err))
        return false;
    passes->statistics->seconds[STAGE_SCENE] += statistics_clock() - start;
    if (!light_still_set(passes, pixel_count, err) ||
        !update_lighting(passes, passes->lighting, pixel_count, err))
        return false;
    if (!passes->lighting->solution.is_steady && !passes->has_warned_unsteady) {
        messages_add(passes->messages, MESSAGE_WARNING, (struct place){passes->scene->shot.path, 0},
                     "no steady state exists: a closed room reflects all of its light, so it is "
                     "shown as if 2%% were lost at each bounce; use colours below 1");
        passes->has_warned_unsteady = true;
    }
    return true;
}

static bool draw_whole(struct two_pass *passes, struct film *film, struct error *err) {
    const struct scene *scene = passes->scene;
    if (passes->held_version == scene->light_version &&
        kept_picture_fits(&passes->held, scene, film) && staging_rests(scene, film)) {
        staging_copy_picture(&passes->held.film, film);
        return true;
    }
    if (!(passes->plate && plate_serves(passes->plate, film)
              ? plate_draw(passes->plate, passes->painter, film, err)
              : painter_draw(passes->painter, &(struct slice){0}, film, err)))
        return false;
    if (!staging_rests(scene, film))
        return true;
    if (!kept_picture_fits(&passes->held, scene, film) &&
        !kept_picture_begin(&passes->held, scene, film, err))
        return false;
    staging_copy_picture(film, &passes->held.film);
    passes->held_version = scene->light_version;
    return true;
}

static bool draw_unsliced(struct two_pass *passes, const uint8_t *depths, struct film *film,
                          struct error *err) {
    bool is_whole = !depths && show_is_radiance(passes->show);
    if (!(is_whole ? draw_whole(passes, film, err)
                   : painter_draw(passes->painter, &(struct slice){.depths = depths}, film, err)))
        return false;
    if (passes->store.keep)
        passes->store.keep(passes->store.context, passes->scene->timing.time);
    return true;
}

/* The light of another time must never pass for that of a frame, which the store has seen. */
static void forget_slices(struct two_pass *passes, uint32_t frame_version) {
    passes->scene->light_version += passes->lighting->light_version != frame_version;
}

static bool draw_sliced(struct two_pass *passes, struct film *film, struct error *err) {
    struct slicer slicer = {passes->scene,
                            passes->lighting,
                            passes->painter,
                            &passes->settings.pixels,
                            passes->statistics,
                            film,
                            .whole = passes->scene->timing};
    uint32_t version = passes->lighting->light_version;
    bool is_drawn = slicer_plan(&slicer, err);
    forget_slices(passes, version);
    bool needs_whole = slicer.solve_depth && slicer.used_depths % (1u << slicer.solve_depth);
    is_drawn = is_drawn &&
               (!needs_whole || run_pass_one(passes, slicer.whole, film_pixel_count(film), err)) &&
               (!(slicer.used_depths & 1) || draw_unsliced(passes, slicer.depths, film, err)) &&
               slicer_draw(&slicer, err);
    forget_slices(passes, version);
    slicer_clear(&slicer);
    return is_drawn;
}

bool two_pass_draw(struct two_pass *passes, double time, struct film *film, struct error *err) {
    const struct shot *shot = &passes->scene->shot;
    passes->draws_pictures = true;
    lighting_set_picture(passes->lighting, film_pixel_count(film));
    struct interval shutter = shot->shutter(shot->source, time);
    bool is_open = shutter.low < shutter.high && show_is_radiance(passes->show);
    return run_pass_one(passes, is_open ? timing_over(time, shutter) : timing_of_instant(time),
                        film_pixel_count(film), err) &&
           (is_open ? draw_sliced(passes, film, err) : draw_unsliced(passes, NULL, film, err));
}

bool two_pass_team_up(struct two_pass *passes, struct team team) {
    /* Unlike processors may break a tie between faces differently, and so cut other patches. */
    if (!team_has_same(&team, passes->lighting->patches->count))
        return false;
    lighting_set_team(passes->lighting, team);
    return true;
}

bool two_pass_share_lighting(struct two_pass *passes, struct team team, double time,
                             size_t pixel_count, struct error *err) {
    if (passes->lighting->changes_over_time || !two_pass_team_up(passes, team))
        return true;
    return run_pass_one(passes, timing_of_instant(time), pixel_count, err) &&
           two_pass_team_up(passes, (struct team){0});
}

static vec3 unit_normal(const double normal[3]) {
    double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    return vec3_make((float)(normal[0] / length), (float)(normal[1] / length),
                     (float)(normal[2] / length));
}

bool two_pass_probe(struct two_pass *passes, double time, struct probe *probes, size_t probe_count,
                    struct error *err) {
    for (size_t index = 0; index < probe_count; index++)
        if (!(vec3_length(scene_from_world(passes->scene, probes[index].position)) <
              FARTHEST_COORDINATE))
            return error_set(err, ERROR_INPUT, (struct place){0},
                             "probe %zu is more than %g units from where the camera starts",
                             index + 1, (double)FARTHEST_COORDINATE);
    if (!run_pass_one(passes, timing_of_instant(time), 0, err) ||
        !lighting_prepare_probes(passes->lighting, err))
        return false;
    struct expense expense = expense_open();
#pragma omp parallel
    {
        struct lighting_reader reader = {.lighting = passes->lighting};
#pragma omp for schedule(dynamic) nowait
        for (size_t index = 0; index < probe_count; index++)
            probes[index].irradiance =
                lighting_probe(&reader, scene_from_world(passes->scene, probes[index].position),
                               unit_normal(probes[index].normal));
        expense_report(&expense, &reader);
    }
    return expense_close(&expense, passes->statistics, err);
}

struct lighting *two_pass_light(struct two_pass *passes, double time, size_t pixel_count,
                                struct error *err) {
    return run_pass_one(passes, timing_of_instant(time), pixel_count, err) ? passes->lighting
                                                                           : NULL;
}
