#include "render/integrators/two_pass/two_pass.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/integrators/two_pass/blur.h"
#include "render/integrators/two_pass/views.h"
#include <omp.h>

struct two_pass {
    struct quality_settings settings;
    enum show show;
    struct messages *messages;
    struct scene *scene;
    struct lighting *lighting;
    struct statistics *statistics;
    struct lighting_store store;
    struct shader *shaders; /* one for each thread; they are too large for a stack */
    int thread_count;
    bool has_warned_unsteady;
};

/* What the threads of one frame spent. */
struct expense {
    struct statistics statistics;
    double start, thread_seconds;
    bool is_out_of_memory;
};

static struct quality_settings settings_for(struct renderer_options options) {
    struct quality_settings settings = quality_settings(options.quality);
    settings.pixels.is_matte = options.level == LEVEL_RADIOSITY;
    if (options.level == LEVEL_DIRECT || options.show == SHOW_DIRECT)
        settings.lighting.light = LIGHT_DIRECT;
    if (options.show == SHOW_INDIRECT)
        settings.lighting.light = LIGHT_BOUNCED;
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
    passes->thread_count = omp_get_max_threads();
    passes->shaders = aligned_alloc(_Alignof(struct shader),
                                    (size_t)passes->thread_count * sizeof *passes->shaders);
    if (passes->shaders || error_out_of_memory(err))
        passes->lighting =
            lighting_create(scene, passes->settings.lighting, options.memory_bytes, err);
    if (!passes->lighting) {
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

    lighting_destroy(passes->lighting);
    free(passes->shaders);
    free(passes);
}

static bool run_pass_one(struct two_pass *passes, double time, size_t pixel_count,
                         struct error *err) {
    double start = statistics_clock();
    if (!scene_set_time(passes->scene, time, err))
        return false;
    passes->statistics->seconds[STAGE_SCENE] += statistics_clock() - start;
    if (!(passes->store.update
              ? passes->store.update(passes->store.context, passes->lighting, time, pixel_count,
                                     passes->statistics, err)
              : lighting_update(passes->lighting, pixel_count, passes->statistics, err)))
        return false;
    if (!passes->lighting->solution.is_steady && !passes->has_warned_unsteady) {
        messages_add(passes->messages, MESSAGE_WARNING, (struct place){passes->scene->shot.path, 0},
                     "no steady state exists: a closed room reflects all of its light, so it is "
                     "shown as if 2%% were lost at each bounce; use colours below 1");
        passes->has_warned_unsteady = true;
    }
    return true;
}

/* Each thread calls this once, when it has no more work. */
static void report(struct expense *expense, const struct lighting_reader *reader) {
    double seconds = statistics_clock() - expense->start;
#pragma omp critical(patchlight_expense)
    {
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            expense->statistics.seconds[stage] += reader->statistics.seconds[stage];
            expense->statistics.ray_count[stage] += reader->statistics.ray_count[stage];
        }
        expense->statistics.element_count += reader->statistics.element_count;
        expense->thread_seconds += seconds;
        expense->is_out_of_memory |= reader->is_out_of_memory;
        reader->lighting->elements.element_count += reader->added_count;
    }
}

static bool close_expense(struct two_pass *passes, struct expense *expense, struct error *err) {
    double wall_share = expense->thread_seconds > 0
                            ? (statistics_clock() - expense->start) / expense->thread_seconds
                            : 0;
    double *seconds = expense->statistics.seconds;
    seconds[STAGE_PIXELS] =
        expense->thread_seconds - seconds[STAGE_ELEMENTS] - seconds[STAGE_SHADOWS];
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        passes->statistics->seconds[stage] += seconds[stage] * wall_share;
        passes->statistics->ray_count[stage] += expense->statistics.ray_count[stage];
    }
    passes->statistics->element_count += expense->statistics.element_count;
    return !expense->is_out_of_memory || error_out_of_memory(err);
}

enum round { ROUND_SHARP, ROUND_GLOSS, ROUND_BLUR_PILOT, ROUND_BLUR_REFINE, ROUND_VIEW };

static bool draw_tiles(struct two_pass *passes, const struct blur *blur, enum round round,
                       struct error *err) {
    struct tiles *tiles = tiles_create(&passes->lighting->team, blur->canvas->film, err);
    if (!tiles)
        return false;
    struct expense expense = {.start = statistics_clock()};
#pragma omp parallel num_threads(passes->thread_count)
    {
        struct shader *shader = &passes->shaders[omp_get_thread_num()];
        memset(shader, 0, sizeof *shader);
        shader->reader.lighting = passes->lighting;
        shader->settings = passes->settings.pixels;
        shader->is_blurred = blur->pools;
        for (uint32_t left = 0, top = 0; tiles_take(tiles, &left, &top);) {
            if (round == ROUND_SHARP)
                tile_draw(shader, blur->canvas, left, top);
            else if (round == ROUND_GLOSS)
                tile_redraw(shader, blur->canvas, blur->wanted_counts, left, top);
            else if (round == ROUND_VIEW)
                views_draw_tile(shader, blur->canvas, passes->show, left, top);
            else
                (round == ROUND_BLUR_PILOT ? blur_pilot_tile : blur_refine_tile)(shader, blur, left,
                                                                                 top);
        }
        report(&expense, &shader->reader);
    }
    tiles_share(tiles, blur->canvas->film);
    tiles_destroy(tiles);
    return close_expense(passes, &expense, err);
}

static bool draw_blurred(struct two_pass *passes, struct blur *blur, struct error *err) {
    struct film *film = blur->canvas->film;
    size_t pixel_count = film_pixel_count(film);
    blur->pools = FILM_CHANNEL(film, "defocus", struct gloss);
    blur->wanted_counts = FILM_CHANNEL(film, "samples", uint32_t);
    bool is_drawn = ((blur->pools && blur->wanted_counts) || error_out_of_memory(err)) &&
                    draw_tiles(passes, blur, ROUND_BLUR_PILOT, err) &&
                    draw_tiles(passes, blur, ROUND_BLUR_REFINE, err);
    if (is_drawn) {
        memset(film_color(film), 0, pixel_count * sizeof *film_color(film));
        gloss_add_to_image(blur->pools, film);
    }

    return is_drawn;
}

static bool draw_sharp(struct two_pass *passes, struct blur *blur, struct error *err) {
    const struct canvas *canvas = blur->canvas;
    if (!draw_tiles(passes, blur, ROUND_SHARP, err))
        return false;
    if (!canvas->glosses)
        return true;
    blur->wanted_counts = FILM_CHANNEL(canvas->film, "samples", uint32_t);
    if (!blur->wanted_counts)
        return error_out_of_memory(err);
    gloss_plan_samples(canvas->glosses, canvas->film, &passes->settings.pixels,
                       blur->wanted_counts);
    return draw_tiles(passes, blur, ROUND_GLOSS, err);
}

static bool run_pass_two(struct two_pass *passes, double time, struct film *film,
                         struct error *err) {
    struct canvas canvas = {scene_camera(passes->scene, time), film, NULL};
    struct lens lens = lens_at(passes->scene, time, film);
    struct blur blur = {.canvas = &canvas, .lens = &lens};
    if (passes->show == SHOW_PATCHES || passes->show == SHOW_ELEMENTS ||
        passes->show == SHOW_IRRADIANCE)
        return draw_tiles(passes, &blur, ROUND_VIEW, err);
    uint32_t own_channel = film->channel_count;
    if (passes->scene->has_rough) {
        canvas.glosses = FILM_CHANNEL(film, "gloss", struct gloss);
        if (!canvas.glosses)
            return error_out_of_memory(err);
    }
    bool is_drawn = lens.blurs ? draw_blurred(passes, &blur, err) : draw_sharp(passes, &blur, err);
    if (is_drawn && canvas.glosses) {
        gloss_widen(canvas.glosses, film);
        gloss_add_to_image(canvas.glosses, film);
    }
    film_drop_channels(film, own_channel);
    return is_drawn;
}

bool two_pass_draw(struct two_pass *passes, double time, struct film *film, struct error *err) {
    if (!run_pass_one(passes, time, film_pixel_count(film), err) ||
        !run_pass_two(passes, time, film, err))
        return false;
    if (passes->store.keep)
        passes->store.keep(passes->store.context, time);
    return true;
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
    return run_pass_one(passes, time, pixel_count, err) &&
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
    if (!run_pass_one(passes, time, 0, err) || !lighting_prepare_probes(passes->lighting, err))
        return false;
    struct expense expense = {.start = statistics_clock()};
#pragma omp parallel
    {
        struct lighting_reader reader = {.lighting = passes->lighting};
#pragma omp for schedule(dynamic) nowait
        for (size_t index = 0; index < probe_count; index++)
            probes[index].irradiance =
                lighting_probe(&reader, scene_from_world(passes->scene, probes[index].position),
                               unit_normal(probes[index].normal));
        report(&expense, &reader);
    }
    return close_expense(passes, &expense, err);
}

struct lighting *two_pass_light(struct two_pass *passes, double time, size_t pixel_count,
                                struct error *err) {
    return run_pass_one(passes, time, pixel_count, err) ? passes->lighting : NULL;
}
