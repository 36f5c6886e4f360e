#include "render/renderer.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/tile.h"

struct renderer {
    struct quality_settings settings;
    struct messages *messages;
    struct scene *scene;
    struct lighting *lighting;
    struct statistics statistics;
    bool has_warned_unsteady;
};

/* What the threads of one frame spent. */
struct shift {
    struct statistics statistics;
    double start, thread_seconds;
    bool is_out_of_memory;
};

struct renderer_options renderer_default_options(void) {
    return (struct renderer_options){.quality = QUALITY_GOOD, .memory_bytes = (size_t)640 << 20};
}

struct renderer *renderer_create(const struct movie *movie, struct renderer_options options,
                                 struct messages *messages, struct error *err) {
    struct renderer *renderer = array_create(1, sizeof *renderer);
    if (!renderer) {
        error_out_of_memory(err);
        return NULL;
    }
    double start = statistics_clock();
    renderer->settings = quality_settings(options.quality);
    renderer->messages = messages;
    renderer->scene = scene_create(movie, err);
    renderer->statistics.seconds[STAGE_SCENE] = statistics_clock() - start;
    start = statistics_clock();
    if (renderer->scene)
        renderer->lighting = lighting_create(renderer->scene, renderer->settings.lighting,
                                             options.memory_bytes, err);
    if (!renderer->lighting) {
        renderer_destroy(renderer);
        return NULL;
    }
    for (uint32_t index = 0; index < renderer->scene->body_count; index++)
        renderer->statistics.triangle_count += renderer->scene->bodies[index].mesh->triangle_count;
    renderer->statistics.patch_count = renderer->lighting->patches->count;
    renderer->statistics.seconds[STAGE_PATCHES] = statistics_clock() - start;
    return renderer;
}

void renderer_destroy(struct renderer *renderer) {
    if (!renderer)
        return;
    lighting_destroy(renderer->lighting);
    scene_destroy(renderer->scene);
    free(renderer);
}

static bool run_pass_one(struct renderer *renderer, double time, size_t pixel_count,
                         struct error *err) {
    double start = statistics_clock();
    if (!scene_set_time(renderer->scene, time, err))
        return false;
    renderer->statistics.seconds[STAGE_SCENE] += statistics_clock() - start;
    if (!lighting_update(renderer->lighting, pixel_count, &renderer->statistics, err))
        return false;
    if (!renderer->lighting->solution.is_steady && !renderer->has_warned_unsteady) {
        messages_add(renderer->messages, MESSAGE_WARNING,
                     (struct place){renderer->scene->movie->path, 0},
                     "no steady state exists: a closed room reflects all of its light, so it is "
                     "shown as if 2%% were lost at each bounce; use colours below 1");
        renderer->has_warned_unsteady = true;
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

static bool close_shift(struct renderer *renderer, struct shift *shift, struct error *err) {
    double wall_share =
        shift->thread_seconds > 0 ? (statistics_clock() - shift->start) / shift->thread_seconds : 0;
    double *seconds = shift->statistics.seconds;
    seconds[STAGE_PIXELS] =
        shift->thread_seconds - seconds[STAGE_ELEMENTS] - seconds[STAGE_SHADOWS];
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        renderer->statistics.seconds[stage] += seconds[stage] * wall_share;
        renderer->statistics.ray_count[stage] += shift->statistics.ray_count[stage];
    }
    renderer->statistics.element_count += shift->statistics.element_count;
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

bool renderer_draw(struct renderer *renderer, double time, struct image *image, struct error *err) {
    if (!run_pass_one(renderer, time, (size_t)image->width * image->height, err))
        return false;
    struct canvas canvas = {scene_camera(renderer->scene, time), image, NULL};
    if (renderer->scene->has_rough) {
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
        struct shader shader = {.reader = {.lighting = renderer->lighting},
                                .settings = renderer->settings.pixels};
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
    return close_shift(renderer, &shift, err);
}

static vec3 unit_normal(const double normal[3]) {
    double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    return vec3_make((float)(normal[0] / length), (float)(normal[1] / length),
                     (float)(normal[2] / length));
}

bool renderer_probe(struct renderer *renderer, double time, struct probe *probes,
                    size_t probe_count, struct error *err) {
    for (size_t index = 0; index < probe_count; index++)
        if (!(vec3_length(scene_from_world(renderer->scene, probes[index].position)) <
              FARTHEST_COORDINATE))
            return error_set(err, ERROR_INPUT, (struct place){0},
                             "probe %zu is more than %g units from where the camera starts",
                             index + 1, (double)FARTHEST_COORDINATE);
    if (!run_pass_one(renderer, time, 0, err))
        return false;
    struct shift shift = {.start = statistics_clock()};
#pragma omp parallel
    {
        struct lighting_reader reader = {.lighting = renderer->lighting};
#pragma omp for schedule(dynamic) nowait
        for (size_t index = 0; index < probe_count; index++)
            probes[index].irradiance =
                lighting_probe(&reader, scene_from_world(renderer->scene, probes[index].position),
                               unit_normal(probes[index].normal));
        report(&shift, &reader);
    }
    return close_shift(renderer, &shift, err);
}

struct statistics renderer_statistics(const struct renderer *renderer) {
    return renderer->statistics;
}
