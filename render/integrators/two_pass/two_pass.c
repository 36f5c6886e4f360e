#include "render/integrators/two_pass/two_pass.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/app/farm/cache.h"
#include "render/integrators/two_pass/blur.h"
#include "render/integrators/two_pass/views.h"

struct two_pass {
    struct quality_settings settings;
    enum show show;
    struct messages *messages;
    struct scene *scene;
    struct lighting *lighting;
    struct statistics *statistics;
    struct cache *cache; /* or NULL */
    struct ranks *ranks; /* that draw each frame together, or NULL */
    bool has_warned_unsteady;
};

/* What the threads of one frame spent. */
struct shift {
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
                                .messages = messages,
                                .scene = scene,
                                .statistics = statistics};
    passes->lighting = lighting_create(scene, passes->settings.lighting, options.memory_bytes, err);
    if (!passes->lighting ||
        (options.cache_folder &&
         !(passes->cache = cache_open(options.cache_folder, options.fingerprint, passes->lighting,
                                      messages, err)))) {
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
    cache_close(passes->cache);
    lighting_destroy(passes->lighting);
    free(passes);
}

static bool run_pass_one(struct two_pass *passes, double time, size_t pixel_count,
                         struct error *err) {
    double start = statistics_clock();
    if (!scene_set_time(passes->scene, time, err))
        return false;
    passes->statistics->seconds[STAGE_SCENE] += statistics_clock() - start;
    if (!(passes->cache
              ? cache_update_lighting(passes->cache, time, pixel_count, passes->statistics, err)
              : lighting_update(passes->lighting, pixel_count, passes->statistics, err)))
        return false;
    if (!passes->lighting->solution.is_steady && !passes->has_warned_unsteady) {
        messages_add(passes->messages, MESSAGE_WARNING,
                     (struct place){passes->scene->movie->path, 0},
                     "no steady state exists: a closed room reflects all of its light, so it is "
                     "shown as if 2%% were lost at each bounce; use colours below 1");
        passes->has_warned_unsteady = true;
    }
    return true;
}

/* Each thread calls this once, when it has no more work. */
static void report(struct shift *shift, const struct lighting_reader *reader) {
    double seconds = statistics_clock() - shift->start;
#pragma omp critical(patchlight_shift)
    {
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            shift->statistics.seconds[stage] += reader->statistics.seconds[stage];
            shift->statistics.ray_count[stage] += reader->statistics.ray_count[stage];
        }
        shift->statistics.element_count += reader->statistics.element_count;
        shift->thread_seconds += seconds;
        shift->is_out_of_memory |= reader->is_out_of_memory;
        reader->lighting->elements.element_count += reader->added_count;
    }
}

static bool close_shift(struct two_pass *passes, struct shift *shift, struct error *err) {
    double wall_share =
        shift->thread_seconds > 0 ? (statistics_clock() - shift->start) / shift->thread_seconds : 0;
    double *seconds = shift->statistics.seconds;
    seconds[STAGE_PIXELS] =
        shift->thread_seconds - seconds[STAGE_ELEMENTS] - seconds[STAGE_SHADOWS];
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        passes->statistics->seconds[stage] += seconds[stage] * wall_share;
        passes->statistics->ray_count[stage] += shift->statistics.ray_count[stage];
    }
    passes->statistics->element_count += shift->statistics.element_count;
    return !shift->is_out_of_memory || error_out_of_memory(err);
}

enum round { ROUND_SHARP, ROUND_GLOSS, ROUND_BLUR_PILOT, ROUND_BLUR_REFINE, ROUND_VIEW };

static bool draw_tiles(struct two_pass *passes, const struct blur *blur, enum round round,
                       struct error *err) {
    struct tiles *tiles = tiles_create(passes->ranks, blur->canvas->image, err);
    if (!tiles)
        return false;
    struct shift shift = {.start = statistics_clock()};
#pragma omp parallel
    {
        struct shader shader = {.reader = {.lighting = passes->lighting},
                                .settings = passes->settings.pixels,
                                .is_blurred = blur->pools};
        for (uint32_t left = 0, top = 0; tiles_take(tiles, &left, &top);) {
            if (round == ROUND_SHARP)
                tile_draw(&shader, blur->canvas, left, top);
            else if (round == ROUND_GLOSS)
                tile_redraw(&shader, blur->canvas, blur->wanted_counts, left, top);
            else if (round == ROUND_VIEW)
                views_draw_tile(&shader, blur->canvas, passes->show, left, top);
            else
                (round == ROUND_BLUR_PILOT ? blur_pilot_tile : blur_refine_tile)(&shader, blur,
                                                                                 left, top);
        }
        report(&shift, &shader.reader);
    }
    tiles_share(tiles, blur->pools ? NULL : blur->canvas->image->pixels, sizeof(vec3));
    tiles_share(tiles, blur->canvas->glosses, sizeof(struct gloss));
    tiles_share(tiles, blur->pools, sizeof *blur->pools);
    tiles_share(tiles, blur->wanted_counts, sizeof *blur->wanted_counts);
    tiles_destroy(tiles);
    return close_shift(passes, &shift, err);
}

static bool draw_blurred(struct two_pass *passes, struct blur *blur, struct error *err) {
    struct image *image = blur->canvas->image;
    size_t pixel_count = (size_t)image->width * image->height;
    blur->pools = array_create(pixel_count, sizeof *blur->pools);
    blur->wanted_counts = array_create(pixel_count, sizeof *blur->wanted_counts);
    bool is_drawn = ((blur->pools && blur->wanted_counts) || error_out_of_memory(err)) &&
                    draw_tiles(passes, blur, ROUND_BLUR_PILOT, err) &&
                    draw_tiles(passes, blur, ROUND_BLUR_REFINE, err);
    if (is_drawn) {
        memset(image->pixels, 0, pixel_count * sizeof *image->pixels);
        gloss_add_to_image(blur->pools, image);
    }
    free(blur->pools);
    free(blur->wanted_counts);
    return is_drawn;
}

static bool draw_sharp(struct two_pass *passes, struct blur *blur, struct error *err) {
    const struct canvas *canvas = blur->canvas;
    if (!draw_tiles(passes, blur, ROUND_SHARP, err))
        return false;
    if (!canvas->glosses)
        return true;
    blur->wanted_counts = array_create((size_t)canvas->image->width * canvas->image->height,
                                       sizeof *blur->wanted_counts);
    if (!blur->wanted_counts)
        return error_out_of_memory(err);
    gloss_plan_samples(canvas->glosses, canvas->image, &passes->settings.pixels,
                       blur->wanted_counts);
    bool is_drawn = draw_tiles(passes, blur, ROUND_GLOSS, err);
    free(blur->wanted_counts);
    return is_drawn;
}

static bool run_pass_two(struct two_pass *passes, double time, struct image *image,
                         struct error *err) {
    struct canvas canvas = {scene_camera(passes->scene, time), image, NULL};
    struct lens lens = lens_at(passes->scene, time, image);
    struct blur blur = {.canvas = &canvas, .lens = &lens};
    if (passes->show == SHOW_PATCHES || passes->show == SHOW_ELEMENTS ||
        passes->show == SHOW_IRRADIANCE)
        return draw_tiles(passes, &blur, ROUND_VIEW, err);
    if (passes->scene->has_rough) {
        canvas.glosses = array_create((size_t)image->width * image->height, sizeof *canvas.glosses);
        if (!canvas.glosses)
            return error_out_of_memory(err);
    }
    bool is_drawn = lens.blurs ? draw_blurred(passes, &blur, err) : draw_sharp(passes, &blur, err);
    if (is_drawn && canvas.glosses) {
        gloss_widen(canvas.glosses, image);
        gloss_add_to_image(canvas.glosses, image);
    }
    free(canvas.glosses);
    return is_drawn;
}

bool two_pass_draw(struct two_pass *passes, double time, struct image *image, struct error *err) {
    if (!run_pass_one(passes, time, (size_t)image->width * image->height, err) ||
        !run_pass_two(passes, time, image, err))
        return false;
    if (passes->cache)
        cache_keep_elements(passes->cache, time);
    return true;
}

static void merge_over_ranks(void *ranks, void *bytes, size_t size) {
    ranks_merge(ranks, bytes, size);
}

bool two_pass_team_up(struct two_pass *passes, struct ranks *ranks) {
    /* Unlike processors may break a tie between faces differently, and so cut other patches. */
    uint32_t own_count = passes->lighting->patches->count, first_count = own_count;
    ranks_broadcast(ranks, &first_count, sizeof first_count);
    if (ranks_first_where(ranks, own_count != first_count) < ranks_count(ranks))
        return false;
    passes->ranks = ranks;
    lighting_set_team(passes->lighting, (struct team){ranks_index(ranks), ranks_count(ranks),
                                                      merge_over_ranks, ranks});
    return true;
}

bool two_pass_share_lighting(struct two_pass *passes, struct ranks *ranks, double time,
                             size_t pixel_count, struct error *err) {
    if (passes->lighting->changes_over_time || !two_pass_team_up(passes, ranks))
        return true;
    return run_pass_one(passes, time, pixel_count, err) && two_pass_team_up(passes, NULL);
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
    struct shift shift = {.start = statistics_clock()};
#pragma omp parallel
    {
        struct lighting_reader reader = {.lighting = passes->lighting};
#pragma omp for schedule(dynamic) nowait
        for (size_t index = 0; index < probe_count; index++)
            probes[index].irradiance =
                lighting_probe(&reader, scene_from_world(passes->scene, probes[index].position),
                               unit_normal(probes[index].normal));
        report(&shift, &reader);
    }
    return close_shift(passes, &shift, err);
}

struct lighting *two_pass_light(struct two_pass *passes, double time, size_t pixel_count,
                                struct error *err) {
    return run_pass_one(passes, time, pixel_count, err) ? passes->lighting : NULL;
}
