#include "render/renderer.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/scene/media.h"
#include "render/film/false_color.h"
#include "render/integrators/compositing/backdrop.h"
#include "render/integrators/compositing/bare_set.h"
#include "render/integrators/compositing/layers.h"
#include "render/integrators/compositing/surfaces.h"
#include "render/integrators/path/path.h"
#include "render/integrators/preview/preview.h"
#include "render/integrators/two_pass/shares.h"

/* The longer side of the pictures from which the scale of false colour is chosen. */
enum { SURVEY_PIXELS = 48 };
enum { BARE_SET_MEMORY_RATIO = 8 };

struct renderer {
    struct renderer_options options;
    struct scene *scene;
    struct two_pass *passes; /* NULL at the levels that do without radiosity */
    struct shares shares;
    struct statistics statistics;
    struct color_scale irradiance_scale; /* zero until it is chosen */
    unsigned visibility;                 /* all the flags of enum visibility that the scene has */
    struct renderer *bare;               /* of the bare set, if there are catchers */
    bool *is_cleared;                    /* for that */
};

struct renderer_options renderer_default_options(void) {
    return (struct renderer_options){.quality = QUALITY_GOOD, .memory_bytes = (size_t)640 << 20};
}

static bool is_preview(enum level level) {
    return level == LEVEL_WIRE || level == LEVEL_FLAT;
}

bool renderer_shows_radiance(struct renderer_options options) {
    return !is_preview(options.level) && show_is_radiance(options.show);
}

/* Its light is simple, and is never stored. */
static bool add_bare_set(struct renderer *renderer, struct shot shot, struct messages *messages,
                         struct error *err) {
    struct renderer_options options = renderer->options;
    if (!(renderer->visibility & VISIBLE_AS_CATCHER) || shot.is_cleared ||
        !renderer_shows_radiance(options))
        return true;
    shot.is_cleared = renderer->is_cleared = bare_set_choose(renderer->scene);
    if (!shot.is_cleared)
        return error_out_of_memory(err);
    options.passes = 0;
    options.store = (struct lighting_store){0};
    options.memory_bytes /= BARE_SET_MEMORY_RATIO;
    renderer->bare = renderer_create(shot, options, messages, err);
    return renderer->bare;
}

static bool fill_renderer(struct renderer *renderer, struct shot shot, struct messages *messages,
                          struct error *err) {
    struct renderer_options options = renderer->options;
    bool needs_passes = !is_preview(options.level) && options.level != LEVEL_PATH;
    if (!needs_passes && options.show != SHOW_PICTURE)
        return error_set(err, ERROR_INPUT, (struct place){0},
                         "--show explains the two passes, which the levels wire, flat and path do "
                         "not use");
    if (options.passes & LIGHT_PASSES &&
        (is_preview(options.level) || options.show != SHOW_PICTURE))
        return error_set(err, ERROR_INPUT, (struct place){0},
                         "the passes emission, direct, indirect and specular divide the picture's "
                         "light, which --show and the levels wire and flat do not draw");
    double start = statistics_clock();
    renderer->scene = scene_create(shot, err);
    renderer->statistics.seconds[STAGE_SCENE] = statistics_clock() - start;
    if (!renderer->scene)
        return false;
    for (uint32_t index = 0; index < renderer->scene->instance_count; index++)
        renderer->statistics.triangle_count +=
            renderer->scene->instances[index].mesh->triangle_count;
    if (shares_are_needed(options) && !shares_prepare(&renderer->shares, renderer->scene, &options,
                                                      messages, &renderer->statistics, err))
        return false;
    for (uint32_t index = 0; index < renderer->scene->instance_count; index++)
        renderer->visibility |= instance_visibility(&renderer->scene->instances[index]);
    if (!add_bare_set(renderer, shot, messages, err))
        return false;
    if (needs_passes)
        renderer->passes =
            two_pass_create(renderer->scene, options, messages, &renderer->statistics, err);
    return renderer->passes || !needs_passes;
}

struct renderer *renderer_create(struct shot shot, struct renderer_options options,
                                 struct messages *messages, struct error *err) {
    struct renderer *renderer = array_create(1, sizeof *renderer);
    if (!renderer) {
        error_out_of_memory(err);
        return NULL;
    }
    renderer->options = options;
    if (fill_renderer(renderer, shot, messages, err))
        return renderer;
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(struct renderer *renderer) {
    if (!renderer)
        return;
    renderer_destroy(renderer->bare);
    free(renderer->is_cleared);
    two_pass_destroy(renderer->passes);
    shares_clear(&renderer->shares);
    scene_destroy(renderer->scene);
    free(renderer);
}

bool renderer_team_up(struct renderer *renderer, struct team team) {
    return renderer->passes && two_pass_team_up(renderer->passes, team);
}

bool renderer_share_lighting(struct renderer *renderer, struct team team, double time,
                             size_t pixel_count, struct error *err) {
    return !renderer->passes ||
           two_pass_share_lighting(renderer->passes, team, time, pixel_count, err);
}

/* From the movie's start, middle and end, whichever frames are drawn, and at whatever size. */
static bool choose_irradiance_scale(struct renderer *renderer, struct error *err) {
    const struct shot *shot = &renderer->scene->shot;
    uint32_t side = shot->width > shot->height ? shot->width : shot->height;
    struct image *image = image_create((SURVEY_PIXELS * shot->width + side - 1) / side,
                                       (SURVEY_PIXELS * shot->height + side - 1) / side, err);
    const uint32_t frames[] = {shot->frame_count, shot->frame_count / 2 + 1, 1};
    struct color_scale scale = {0};
    bool is_drawn = image;
    for (size_t index = 0; is_drawn && index < ARRAY_COUNT(frames); index++) {
        struct film film = film_over(image);
        is_drawn = two_pass_draw(renderer->passes, shot->frame_time(shot->source, frames[index]),
                                 &film, err);
        false_color_widen(&scale, image);
    }
    image_destroy(image);
    if (is_drawn)
        renderer->irradiance_scale = scale.top > 0 ? scale : (struct color_scale){0.01, 10};
    return is_drawn;
}

static bool draw_irradiance(struct renderer *renderer, double time, struct film *film,
                            struct error *err) {
    if ((renderer->irradiance_scale.top == 0 && !choose_irradiance_scale(renderer, err)) ||
        !two_pass_draw(renderer->passes, time, film, err))
        return false;
    false_color_apply(
        &(struct image){.width = film->width, .height = film->height, .pixels = film_color(film)},
        renderer->irradiance_scale);
    return true;
}

static struct path_tracer path_tracer(struct renderer *renderer) {
    return (struct path_tracer){renderer->scene, &renderer->statistics,
                                .options = renderer->options};
}

static bool draw_level(struct renderer *renderer, double time, struct film *film,
                       struct error *err) {
    if (renderer->options.show == SHOW_IRRADIANCE)
        return draw_irradiance(renderer, time, film, err);
    if (renderer->passes)
        return two_pass_draw(renderer->passes, time, film, err) &&
               (!renderer->shares.direct || shares_apply(&renderer->shares, time, film, err));
    enum level level = renderer->options.level;
    struct path_tracer tracer = path_tracer(renderer);
    double start = statistics_clock();
    bool is_drawn =
        level == LEVEL_PATH
            ? path_draw(&tracer, time, film, err)
            : preview_draw(renderer->scene, time, level == LEVEL_WIRE ? PREVIEW_WIRE : PREVIEW_FLAT,
                           film, &renderer->statistics, err);
    renderer->statistics.seconds[STAGE_PIXELS] += statistics_clock() - start;
    return is_drawn;
}

/* Rays carry radiance over n^2. */
static void immerse_camera(const struct scene *scene, double time, struct film *film) {
    float index = media_index_at(scene, scene_camera(scene, time).map.translation);
    for (size_t pixel = 0; index != 1 && pixel < (size_t)film->width * film->height; pixel++)
        film_color(film)[pixel] = vec3_scale(film_color(film)[pixel], index * index);
    struct light_parts *parts = film_parts(film);
    for (size_t pixel = 0; parts && index != 1 && pixel < film_pixel_count(film); pixel++) {
        struct light_parts light = {parts[pixel].emission, parts[pixel].direct,
                                    .indirect = parts[pixel].indirect};
        parts_add(&parts[pixel], &light, index * index - 1);
    }
}

static bool draw_picture(struct renderer *renderer, double time, struct film *film,
                         struct error *err) {
    if (!draw_level(renderer, time, film, err))
        return false;
    if (renderer_shows_radiance(renderer->options))
        immerse_camera(renderer->scene, time, film);
    return true;
}

static bool draw_parts(struct renderer *renderer, double time, struct film *film,
                       struct error *err) {
    return (FILM_CHANNEL(film, PARTS_CHANNEL, struct light_parts) || error_out_of_memory(err)) &&
           draw_picture(renderer, time, film, err);
}

static bool has_backdrop(const struct renderer *renderer) {
    return renderer->scene->shot.backdrop.kind != BACKDROP_NONE;
}

static bool pose_for_shutter(struct renderer *renderer, double time, struct error *err) {
    const struct shot *shot = &renderer->scene->shot;
    struct timing timing = renderer_shows_radiance(renderer->options)
                               ? timing_over(time, shot->shutter(shot->source, time))
                               : timing_of_instant(time);
    return timing_equal(&timing, &renderer->scene->timing) ||
           scene_set_timing(renderer->scene, timing, err);
}

/* Fills the alpha and the passes of light, for a film whose parts are drawn. */
static bool fill_layers(struct renderer *renderer, double time, const struct film *film,
                        struct error *err) {
    struct image *image = renderer->bare ? image_create(film->width, film->height, err) : NULL;
    struct film bare = image ? film_over(image) : (struct film){0};
    bare.region = film->region;
    bool is_drawn = !renderer->bare || (image && draw_parts(renderer->bare, time, &bare, err));
    is_drawn = is_drawn && (!has_backdrop(renderer) || pose_for_shutter(renderer, time, err));
    if (is_drawn && has_backdrop(renderer))
        backdrop_lay(renderer->scene, film, film_parts(&bare));
    if (is_drawn)
        layers_fill(film->image, film_parts(film), film_parts(&bare));
    if (is_drawn && film->image->alpha && renderer->options.has_straight_alpha)
        layers_back_highlights(film->image, film_parts(film), renderer->scene->viewing.most_gain);
    film_drop_channels(&bare, 1);
    image_destroy(image);
    return is_drawn;
}

static bool draw_surfaces(struct renderer *renderer, double time, const struct film *film,
                          struct error *err) {
    double start = statistics_clock();
    bool is_drawn = pose_for_shutter(renderer, time, err) &&
                    surfaces_draw(renderer->scene, renderer->options.quality, film,
                                  &renderer->statistics.ray_count[STAGE_PIXELS], err);
    renderer->statistics.seconds[STAGE_PIXELS] += statistics_clock() - start;
    return is_drawn;
}

bool renderer_has_alpha(const struct renderer *renderer) {
    return show_is_radiance(renderer->options.show) && !has_backdrop(renderer) &&
           (renderer->scene->shot.is_background_transparent ||
            renderer->visibility & VISIBLE_AS_HOLE);
}

bool renderer_draw(struct renderer *renderer, double time, struct film *film, struct error *err) {
    uint32_t own_channel = film->channel_count;
    bool has_parts =
        renderer_shows_radiance(renderer->options) &&
        (film->image->alpha || has_backdrop(renderer) || renderer->options.passes & LIGHT_PASSES);
    bool is_drawn =
        has_parts ? draw_parts(renderer, time, film, err) && fill_layers(renderer, time, film, err)
                  : draw_picture(renderer, time, film, err);
    film_drop_channels(film, own_channel);
    return is_drawn && (!(renderer->options.passes & SURFACE_PASSES) ||
                        draw_surfaces(renderer, time, film, err));
}

bool renderer_probe(struct renderer *renderer, double time, struct probe *probes,
                    size_t probe_count, struct error *err) {
    if (renderer->passes)
        return two_pass_probe(renderer->passes, time, probes, probe_count, err);
    if (is_preview(renderer->options.level))
        return error_set(err, ERROR_INPUT, (struct place){0},
                         "the levels wire and flat have no light to probe");
    for (size_t index = 0; index < probe_count; index++)
        if (!(vec3_length(scene_from_world(renderer->scene, probes[index].position)) <
              FARTHEST_COORDINATE))
            return error_set(err, ERROR_INPUT, (struct place){0},
                             "probe %zu is more than %g units from where the camera starts",
                             index + 1, (double)FARTHEST_COORDINATE);
    struct path_tracer tracer = path_tracer(renderer);
    return path_probe(&tracer, time, probes, probe_count, err);
}

struct statistics renderer_statistics(const struct renderer *renderer) {
    return renderer->statistics;
}
