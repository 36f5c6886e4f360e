#include "render/integrators/two_pass/painter.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/param.h>

#include "geometry/base/array.h"
#include "render/integrators/two_pass/blur.h"
#include "render/integrators/two_pass/expense.h"
#include "render/integrators/two_pass/gloss/resolve.h"
#include "render/integrators/two_pass/response.h"
#include "render/integrators/two_pass/views.h"

struct painter {
    struct lighting *lighting;
    struct pixel_settings settings;
    enum show show;
    struct statistics *statistics;
    int thread_count;
    struct shader *shaders; /* one for each thread; they are too large for a stack */
    struct gloss_tile *gloss_tiles;
    struct strands strands;
};

struct painter *painter_create(struct lighting *lighting, struct pixel_settings settings,
                               enum show show, struct statistics *statistics) {
    struct painter *painter = array_create(1, sizeof *painter);
    if (!painter)
        return NULL;
    *painter = (struct painter){lighting,
                                settings,
                                show,
                                statistics,
                                .thread_count = omp_get_max_threads(),
                                .strands.scene = lighting->scene};
    painter->shaders = aligned_alloc(_Alignof(struct shader),
                                     (size_t)painter->thread_count * sizeof *painter->shaders);
    painter->gloss_tiles =
        array_create((size_t)painter->thread_count, sizeof *painter->gloss_tiles);
    if (painter->shaders && painter->gloss_tiles)
        return painter;
    painter_destroy(painter);
    return NULL;
}

void painter_destroy(struct painter *painter) {
    if (!painter)
        return;
    strands_clear(&painter->strands);
    free(painter->shaders);
    free(painter->gloss_tiles);
    free(painter);
}

_Static_assert(PAINTER_MOST_REACH >= GLOSS_FILTER_REACH + BLUR_POOL_REACH + TILE_SIZE,
               "see round_reach");

enum round { ROUND_SHARP, ROUND_BLUR_PILOT, ROUND_BLUR_REFINE, ROUND_VIEW };

struct frame {
    const struct slice *slice;
    struct canvas canvas;
    struct lens lens;
    struct pixel_settings settings;
    struct splats splats;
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
                            &frame->canvas.camera.map,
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
        tile_draw(shader, &frame->canvas, left, top,
                  slice_blocks(frame->slice, frame->canvas.film, left, top));
    else
        (round == ROUND_BLUR_PILOT ? blur_pilot_tile : blur_refine_tile)(shader, &frame->blur, left,
                                                                         top);
    if (round != ROUND_BLUR_PILOT && frame->layer_count)
        resolve_gloss(shader, frame, left, top);
}

/* Where every frame pays for its light, or the picture is kept, cleaner pixels add little to the
 * time. Gloss that moves shows its noise most. A plate and what is drawn over it must have the same
 * noise, or the seam would shimmer. The noise of slices falls in their mean. */
static struct pixel_settings frame_settings(const struct painter *painter,
                                            const struct frame *frame) {
    const float careful_share = 0.4f;
    const struct lighting *lighting = painter->lighting,
                          *set = lighting->still ? lighting->still : lighting;
    bool takes_care = (set->changes_over_time || set->is_of_still_set) &&
                      !set->uses_micropolygons && frame->layer_count;
    float noise = sqrtf((float)slice_count(frame->slice));
    struct pixel_settings settings = painter->settings;
    settings.noise_levels *= noise * (takes_care ? careful_share : 1);
    settings.gloss.moving_noise_levels = settings.gloss.noise_levels * noise * careful_share;
    settings.gloss.noise_levels *= noise * (set->changes_over_time ? careful_share : 1);
    settings.most_blur_sample_count =
        MAX(settings.most_blur_sample_count >> frame->slice->depth * 2 / 3, PACKET_SIZE);
    return settings;
}

/* How far from a wanted pixel the round must draw. A refined tile asks the pilots of those around.
 */
static uint32_t round_reach(const struct frame *frame, enum round round) {
    uint32_t reach =
        (frame->layer_count ? GLOSS_FILTER_REACH : 0u) + (frame->lens.blurs ? BLUR_POOL_REACH : 0u);
    return round == ROUND_VIEW ? 0 : round == ROUND_BLUR_PILOT ? reach + TILE_SIZE : reach;
}

static bool draw_tiles(struct painter *painter, const struct frame *frame, enum round round,
                       struct error *err) {
    struct tiles *tiles =
        tiles_create(&painter->lighting->team, frame->canvas.film,
                     film_region(frame->canvas.film, round_reach(frame, round)), err);
    if (!tiles)
        return false;
    struct expense expense = expense_open();
#pragma omp parallel num_threads(painter->thread_count)
    {
        struct shader *shader = &painter->shaders[omp_get_thread_num()];
        memset(shader, 0, sizeof *shader);
        shader->reader.lighting = painter->lighting;
        shader->settings = frame->settings;
        shader->lens = &frame->lens;
        shader->tally.film_parts = film_parts(frame->canvas.film);
        shader->splats = &frame->splats;
        shader->slice_index = frame->slice->index;
        shader->is_blurred = frame->lens.blurs;
        shader->gloss = &painter->gloss_tiles[omp_get_thread_num()];
        for (uint32_t left = 0, top = 0; tiles_take(tiles, &left, &top);) {
            if (!slice_has_pixel(frame->slice, frame->canvas.film, left, top))
                continue;
            if (round == ROUND_VIEW)
                views_draw_tile(shader, &frame->canvas, painter->show, left, top);
            else
                draw_tile(shader, frame, round, left, top);
        }
        expense_report(&expense, &shader->reader);
    }
    tiles_share(tiles, frame->canvas.film);
    tiles_destroy(tiles);
    return expense_close(&expense, painter->statistics, err);
}

static int count_layers(const struct painter *painter) {
    int most = 0;
    for (const struct instance *instance = painter->lighting->scene->instances;
         instance < painter->lighting->scene->instances + painter->lighting->scene->instance_count;
         instance++)
        for (uint32_t index = 0; instance->is_visible && index < instance->mesh->material_count;
             index++) {
            int count = response_layer_count(&painter->settings, &instance->bsdfs[index], 0);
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
        frame->blur = (struct blur){&frame->canvas, &frame->lens, slice_count(frame->slice),
                                    FILM_CHANNEL(film, "blur", struct blur_pixel)};
    return !frame->lens.blurs || frame->blur.pixels;
}

static bool filter_frame(struct painter *painter, const struct frame *frame) {
    double start = statistics_clock();
    for (int index = 0; index < frame->layer_count; index++)
        if (!gloss_filter(&frame->layers[index], frame->canvas.film,
                          film_region(frame->canvas.film, round_reach(frame, ROUND_SHARP))))
            return false;
    painter->statistics->seconds[STAGE_GLOSS] += statistics_clock() - start;
    return !frame->lens.blurs || blur_pool(&frame->blur);
}

/* False if memory runs out. */
static bool find_fine_things(struct painter *painter, struct frame *frame) {
    double start = statistics_clock();
    bool is_found = strands_update(&painter->strands, frame->canvas.film->height) &&
                    (!frame->lens.blurs || painter->lighting->settings.light == LIGHT_BOUNCED ||
                     splats_choose(&frame->splats));
    painter->statistics->seconds[STAGE_PIXELS] += statistics_clock() - start;
    return is_found;
}

static bool add_splats(struct painter *painter, const struct frame *frame) {
    double start = statistics_clock();
    bool is_drawn = splats_draw(&frame->splats, &painter->statistics->ray_count[STAGE_PIXELS]);
    painter->statistics->seconds[STAGE_PIXELS] += statistics_clock() - start;
    return is_drawn;
}

bool painter_draw(struct painter *painter, const struct slice *slice, struct film *film,
                  struct error *err) {
    const struct scene *scene = painter->lighting->scene;
    struct frame frame = {.slice = slice,
                          .canvas = {scene_camera(scene, scene->timing.time), film},
                          .lens = lens_at(scene, film),
                          .layer_count = count_layers(painter)};
    frame.settings = frame_settings(painter, &frame);
    frame.splats =
        (struct splats){&painter->strands, &frame.lens, &frame.settings, slice, .film = film};
    if (!show_is_radiance(painter->show))
        return draw_tiles(painter, &frame, ROUND_VIEW, err);
    uint32_t own_channel = film->channel_count;
    bool is_drawn =
        ((add_channels(&frame) && find_fine_things(painter, &frame)) || error_out_of_memory(err)) &&
        (!frame.lens.blurs || draw_tiles(painter, &frame, ROUND_BLUR_PILOT, err)) &&
        draw_tiles(painter, &frame, frame.lens.blurs ? ROUND_BLUR_REFINE : ROUND_SHARP, err) &&
        ((filter_frame(painter, &frame) && add_splats(painter, &frame)) ||
         error_out_of_memory(err));
    splats_clear(&frame.splats);
    film_drop_channels(film, own_channel);
    return is_drawn;
}
