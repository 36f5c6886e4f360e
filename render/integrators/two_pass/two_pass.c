#include "render/integrators/two_pass/two_pass.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/integrators/two_pass/blur.h"
#include "render/integrators/two_pass/gloss/resolve.h"
#include "render/integrators/two_pass/response.h"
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
    struct gloss_tile *gloss_tiles;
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
    passes->gloss_tiles = array_create((size_t)passes->thread_count, sizeof *passes->gloss_tiles);
    if ((passes->shaders && passes->gloss_tiles) || error_out_of_memory(err))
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
    free(passes->gloss_tiles);
    free(passes);
}

static bool run_pass_one(struct two_pass *passes, double time, size_t pixel_count,
                         struct error *err) {
    double start = statistics_clock();
    const struct shot *shot = &passes->scene->shot;
    if (!scene_set_timing(passes->scene,
                          pixel_count ? timing_over(time, shot->shutter(shot->source, time))
                                      : timing_of_instant(time),
                          err))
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
    seconds[STAGE_PIXELS] = expense->thread_seconds - seconds[STAGE_ELEMENTS] -
                            seconds[STAGE_SHADOWS] - seconds[STAGE_GLOSS];
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        passes->statistics->seconds[stage] += seconds[stage] * wall_share;
        passes->statistics->ray_count[stage] += expense->statistics.ray_count[stage];
    }
    passes->statistics->element_count += expense->statistics.element_count;
    return !expense->is_out_of_memory || error_out_of_memory(err);
}

enum round { ROUND_SHARP, ROUND_BLUR_PILOT, ROUND_BLUR_REFINE, ROUND_VIEW };

struct frame {
    struct canvas canvas;
    struct lens lens;
    struct blur blur;
    struct gloss_layer layers[GLOSS_LAYER_COUNT];
    int layer_count;
};

/* The time that its rays spend on elements counts for those. */
static void resolve_gloss(struct shader *shader, const struct frame *frame, uint32_t left,
                          uint32_t top) {
    double *seconds = shader->reader.statistics.seconds,
           start = statistics_clock() - seconds[STAGE_ELEMENTS] - seconds[STAGE_SHADOWS];
    struct gloss_job job = {&shader->reader,
                            &shader->settings.gloss,
                            shader->gloss,
                            &frame->canvas.camera,
                            frame->canvas.film,
                            left,
                            top};
    for (int index = 0; index < frame->layer_count; index++)
        gloss_resolve(&job, index, &frame->layers[index]);
    seconds[STAGE_GLOSS] +=
        statistics_clock() - seconds[STAGE_ELEMENTS] - seconds[STAGE_SHADOWS] - start;
}

static void draw_tile(struct shader *shader, const struct frame *frame, enum round round,
                      uint32_t left, uint32_t top) {
    for (uint32_t place = 0; place < GLOSS_TILE_AREA && frame->layer_count; place++)
        gloss_clear(shader->gloss->pixels[place]);
    if (round == ROUND_SHARP)
        tile_draw(shader, &frame->canvas, left, top);
    else
        (round == ROUND_BLUR_PILOT ? blur_pilot_tile : blur_refine_tile)(shader, &frame->blur, left,
                                                                         top);
    if (round != ROUND_BLUR_PILOT && frame->layer_count)
        resolve_gloss(shader, frame, left, top);
}

/* Where every frame pays for its light, cleaner gloss adds little to the time. And gloss that moves
 * shows its noise most. */
static struct pixel_settings frame_settings(const struct two_pass *passes,
                                            const struct frame *frame) {
    const float changing_noise_share = 0.4f;
    struct pixel_settings settings = passes->settings.pixels;
    if (passes->lighting->changes_over_time && frame->layer_count) {
        settings.noise_levels *= changing_noise_share;
        settings.gloss.noise_levels *= changing_noise_share;
    }
    return settings;
}

static bool draw_tiles(struct two_pass *passes, const struct frame *frame, enum round round,
                       struct error *err) {
    struct tiles *tiles = tiles_create(&passes->lighting->team, frame->canvas.film, err);
    if (!tiles)
        return false;
    struct expense expense = {.start = statistics_clock()};
#pragma omp parallel num_threads(passes->thread_count)
    {
        struct shader *shader = &passes->shaders[omp_get_thread_num()];
        memset(shader, 0, sizeof *shader);
        shader->reader.lighting = passes->lighting;
        shader->settings = frame_settings(passes, frame);
        shader->is_blurred = frame->lens.blurs;
        shader->gloss = &passes->gloss_tiles[omp_get_thread_num()];
        for (uint32_t left = 0, top = 0; tiles_take(tiles, &left, &top);)
            if (round == ROUND_VIEW)
                views_draw_tile(shader, &frame->canvas, passes->show, left, top);
            else
                draw_tile(shader, frame, round, left, top);
        report(&expense, &shader->reader);
    }
    tiles_share(tiles, frame->canvas.film);
    tiles_destroy(tiles);
    return close_expense(passes, &expense, err);
}

static int count_layers(const struct two_pass *passes) {
    int most = 0;
    for (const struct instance *instance = passes->scene->instances;
         instance < passes->scene->instances + passes->scene->instance_count; instance++)
        for (uint32_t index = 0; index < instance->mesh->material_count; index++) {
            int count = response_layer_count(&passes->settings.pixels, &instance->bsdfs[index]);
            most = count > most ? count : most;
        }
    return most;
}

static bool add_channels(struct frame *frame) {
    static const char *const names[GLOSS_LAYER_COUNT][2] = {{"gloss guide", "gloss light"},
                                                            {"coat guide", "coat light"}};
    struct film *film = frame->canvas.film;
    for (int index = 0; index < GLOSS_LAYER_COUNT && index < frame->layer_count; index++) {
        struct gloss_layer *layer = &frame->layers[index];
        layer->guides = FILM_CHANNEL(film, names[index][0], struct gloss_guide);
        layer->lights = FILM_CHANNEL(film, names[index][1], struct gloss_light);
        if (!layer->guides || !layer->lights)
            return false;
    }
    if (frame->lens.blurs)
        frame->blur = (struct blur){&frame->canvas, &frame->lens,
                                    FILM_CHANNEL(film, "blur", struct blur_pixel)};
    return !frame->lens.blurs || frame->blur.pixels;
}

static bool filter_frame(struct two_pass *passes, const struct frame *frame) {
    double start = statistics_clock();
    for (int index = 0; index < frame->layer_count; index++)
        if (!gloss_filter(&frame->layers[index], frame->canvas.film))
            return false;
    passes->statistics->seconds[STAGE_GLOSS] += statistics_clock() - start;
    return !frame->lens.blurs || blur_pool(&frame->blur);
}

static bool run_pass_two(struct two_pass *passes, double time, struct film *film,
                         struct error *err) {
    struct frame frame = {.canvas = {scene_camera(passes->scene, time), film},
                          .lens = lens_at(passes->scene, film)};
    if (passes->show == SHOW_PATCHES || passes->show == SHOW_ELEMENTS ||
        passes->show == SHOW_IRRADIANCE)
        return draw_tiles(passes, &frame, ROUND_VIEW, err);
    uint32_t own_channel = film->channel_count;
    frame.layer_count = count_layers(passes);
    bool is_drawn =
        (add_channels(&frame) || error_out_of_memory(err)) &&
        (!frame.lens.blurs || draw_tiles(passes, &frame, ROUND_BLUR_PILOT, err)) &&
        draw_tiles(passes, &frame, frame.lens.blurs ? ROUND_BLUR_REFINE : ROUND_SHARP, err) &&
        (filter_frame(passes, &frame) || error_out_of_memory(err));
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
