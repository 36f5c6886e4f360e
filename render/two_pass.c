#include "render/two_pass.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/tile.h"

struct two_pass {
    struct quality_settings settings;
    struct messages *messages;
    struct scene *scene;
    struct lighting *lighting;
    struct statistics *statistics;
    bool has_warned_unsteady;
};

/* What the threads of one frame spent. */
struct shift {
    struct statistics statistics;
    double start, thread_seconds;
    bool is_out_of_memory;
};

struct two_pass *two_pass_create(struct scene *scene, struct renderer_options options,
                                 struct messages *messages, struct statistics *statistics,
                                 struct error *err) {
    struct two_pass *passes = array_create(1, sizeof *passes);
    if (!passes) {
        error_out_of_memory(err);
        return NULL;
    }
    double start = statistics_clock();
    *passes = (struct two_pass){.settings = quality_settings(options.quality),
                                .messages = messages,
                                .scene = scene,
                                .statistics = statistics};
    passes->lighting = lighting_create(scene, passes->settings.lighting, options.memory_bytes, err);
    if (!passes->lighting) {
        free(passes);
        return NULL;
    }
    statistics->patch_count = passes->lighting->patches->count;
    statistics->seconds[STAGE_PATCHES] += statistics_clock() - start;
    return passes;
}

void two_pass_destroy(struct two_pass *passes) {
    if (passes)
        lighting_destroy(passes->lighting);
    free(passes);
}

static bool run_pass_one(struct two_pass *passes, double time, size_t pixel_count,
                         struct error *err) {
    double start = statistics_clock();
    if (!scene_set_time(passes->scene, time, err))
        return false;
    passes->statistics->seconds[STAGE_SCENE] += statistics_clock() - start;
    if (!lighting_update(passes->lighting, pixel_count, passes->statistics, err))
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

/* Tiles that are drawn at one time lie far apart, so that threads seldom wait for one element, and
 * costly parts of the picture do not all come last. */
static uint32_t tile_stride(uint32_t tile_count) {
    for (uint32_t stride = (uint32_t)(0.382 * tile_count) + 1;; stride++) {
        uint32_t divisor = stride, rest = tile_count;
        while (rest) {
            uint32_t remainder = divisor % rest;
            divisor = rest;
            rest = remainder;
        }
        if (divisor == 1)
            return stride;
    }
}

bool two_pass_draw(struct two_pass *passes, double time, struct image *image, struct error *err) {
    if (!run_pass_one(passes, time, (size_t)image->width * image->height, err))
        return false;
    struct canvas canvas = {scene_camera(passes->scene, time), image, NULL};
    if (passes->scene->has_rough) {
        canvas.glosses = array_create((size_t)image->width * image->height, sizeof *canvas.glosses);
        if (!canvas.glosses)
            return error_out_of_memory(err);
    }
    uint32_t columns = (image->width + TILE_SIZE - 1) / TILE_SIZE,
             tile_count = columns * ((image->height + TILE_SIZE - 1) / TILE_SIZE);
    uint64_t stride = tile_stride(tile_count);
    struct shift shift = {.start = statistics_clock()};
#pragma omp parallel
    {
        struct shader shader = {.reader = {.lighting = passes->lighting},
                                .settings = passes->settings.pixels};
#pragma omp for schedule(dynamic) nowait
        for (uint32_t turn = 0; turn < tile_count; turn++) {
            uint32_t tile = (uint32_t)(turn * stride % tile_count);
            tile_draw(&shader, &canvas, tile % columns * TILE_SIZE, tile / columns * TILE_SIZE);
        }
        report(&shift, &shader.reader);
    }
    if (canvas.glosses)
        gloss_add_to_image(canvas.glosses, image);
    free(canvas.glosses);
    return close_shift(passes, &shift, err);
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
    if (!run_pass_one(passes, time, 0, err))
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
