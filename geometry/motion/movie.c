#include "geometry/motion/movie.h"

#include <stdlib.h>

#include "geometry/import/common/asset.h"
#include "geometry/motion/look.h"
#include "geometry/motion/parts.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/pool.h"
#include "geometry/motion/sections.h"
#include "geometry/motion/simulation.h"
#include "geometry/motion/timeline.h"
#include "geometry/text/font.h"

void movie_destroy(struct movie *movie) {
    if (!movie)
        return;
    for (uint32_t index = 0; index < movie->object_count && !movie->objects[index].owner; index++) {
        free((char *)movie->objects[index].name);
        motion_destroy(movie->objects[index].motion);
        simulation_destroy(movie->objects[index].simulation);
    }
    for (uint32_t index = 0; index < movie->mesh_count; index++)
        mesh_destroy(movie->meshes[index]);
    for (uint32_t index = 0; index < movie->texture_count; index++)
        texture_destroy(movie->textures[index]);
    for (uint32_t index = 0; index < movie->model_count; index++)
        model_destroy(movie->models[index]);
    free((void *)movie->models);
    for (uint32_t index = 0; index < movie->asset_count; index++)
        asset_destroy(movie->assets[index]);
    free((void *)movie->assets);
    free((void *)movie->textures);
    sections_destroy(movie->part_looks);
    motion_destroy(movie->air);
    motion_destroy(movie->view.motion);
    font_destroy(movie->font);
    pool_destroy(movie->pool);
    free(movie->objects);
    free((void *)movie->meshes);
    free(movie->camera_plan);
    free(movie->path);
    free(movie);
}

static double sun_width_degrees(const struct object_motion *motion, struct moment moment) {
    struct sample size = channel_sample(motion_channel(motion, ATTRIBUTE_SIZE, 0), moment);
    return interval_clamp((struct interval){0, MOVIE_MAX_SUN_DEGREES},
                          size.value + size.open_share * MOVIE_SUN_DEGREES);
}

struct atmosphere movie_atmosphere(const struct movie *movie, double time) {
    struct moment moment = timeline_moment(movie, time);
    double sky[3], angle = 0, fog[4], exposure = 0;
    motion_evaluate(movie->air, ATTRIBUTE_SKY, moment, sky);
    motion_evaluate(movie->air, ATTRIBUTE_SKY_ANGLE, moment, &angle);
    motion_evaluate(movie->air, ATTRIBUTE_FOG, moment, fog);
    motion_evaluate(movie->air, ATTRIBUTE_EXPOSURE, moment, &exposure);
    return (struct atmosphere){.sky = vec3_make((float)sky[0], (float)sky[1], (float)sky[2]),
                               .sky_angle_degrees = (float)fmod(angle, 360),
                               .fog_color = vec3_make((float)fog[0], (float)fog[1], (float)fog[2]),
                               .fog_density = (float)fog[3],
                               .exposure_stops = (float)exposure};
}

static struct object_pose pose_with(const struct movie *movie, const struct movie_object *object,
                                    const struct object_motion *looks, double time) {
    const struct object_motion *motion = object->motion;
    const struct mesh *mesh =
        object->kind == OBJECT_SURFACE ? movie->meshes[object->mesh_index] : NULL;
    struct moment moment = timeline_moment(movie, time), own = clock_moment(motion->clock, moment);
    bool at_infinity = motion_is_at_infinity(motion);
    struct object_pose pose = {
        .visible = motion_is_present(
            motion, clock_moment(motion->clock, timeline_held_moment(movie, time))),
        .at_infinity = at_infinity,
        .sun_width_degrees = at_infinity ? sun_width_degrees(motion, own) : 0,
        .to_world = placement_of_file(movie, object, moment),
        .look = look_at_moment(looks, mesh, own),
        .beam = look_beam(looks, own),
    };
    layering_pose(&looks->layering, own.time, object->text_stretch, &pose.layers);
    return pose;
}

struct object_pose movie_pose_whole_object(const struct movie *movie, uint32_t object_index,
                                           double time) {
    return pose_with(movie, &movie->objects[object_index], movie->objects[object_index].motion,
                     time);
}

struct object_pose movie_pose_object(const struct movie *movie, uint32_t object_index,
                                     double time) {
    const struct movie_object *object = &movie->objects[object_index];
    struct object_pose pose = pose_with(movie, object, movie_looks(object), time);
    if (object->part)
        parts_pose(movie, object, timeline_moment(movie, time), &pose);
    return pose;
}

static struct shot_object object_of(const void *source, uint32_t index) {
    const struct movie *movie = source;
    const struct movie_object *object = &movie->objects[index];
    return (struct shot_object){object->name,
                                {object->file, object->line},
                                object->kind,
                                object->mesh_index,
                                object->owner ? (uint32_t)(object->owner - movie->objects) : index,
                                object->changes};
}

static double frame_time_of(const void *movie, uint32_t frame) {
    return movie_frame_time(movie, frame);
}

static struct object_pose object_pose_of(const void *movie, uint32_t index, double time) {
    return movie_pose_object(movie, index, time);
}

static struct camera_pose camera_pose_of(const void *movie, double time) {
    return movie_pose_camera(movie, time);
}

static struct atmosphere atmosphere_of(const void *movie, double time) {
    return movie_atmosphere(movie, time);
}

static struct interval shutter_of(const void *movie, double time) {
    return movie_shutter_interval(movie, time);
}

static bool find_rest_mesh(const void *source, uint32_t index, double time, uint32_t *number,
                           struct error *err) {
    const struct movie *movie = source;
    (void)err;
    *number = simulation_rest_number(movie, &movie->objects[index], time);
    return true;
}

static struct mesh *make_rest_mesh(const void *source, uint32_t index, uint32_t number,
                                   struct error *err) {
    const struct movie *movie = source;
    return simulation_make_rest_mesh(movie, &movie->objects[index], number, err);
}

static bool pose_vertices(const void *source, uint32_t index, double time, const struct mesh *rest,
                          struct mesh *posed, struct error *err) {
    const struct movie *movie = source;
    if (movie->objects[index].part)
        return parts_pose_vertices(movie, &movie->objects[index], time, rest, posed, err);
    return simulation_pose(movie, &movie->objects[index], time, posed, err);
}

struct shot movie_shot(const struct movie *movie) {
    return (struct shot){.path = movie->path,
                         .frame_count = movie->frame_count,
                         .width = movie->width,
                         .height = movie->height,
                         .object_count = movie->object_count,
                         .mesh_count = movie->mesh_count,
                         .meshes = movie->meshes,
                         .sky_map = movie->sky_map,
                         .tonemap = movie->tonemap,
                         .has_shutter = movie->shutter > 0,
                         .has_changing_sky = movie->has_changing_sky,
                         .is_background_transparent = movie->is_background_transparent,
                         .backdrop = movie->is_background_transparent ? (struct backdrop){0}
                                                                      : movie->backdrop,
                         .is_glass_opaque = movie->is_glass_opaque,
                         .has_default_light = movie->has_default_light,
                         .is_seen_y_up = movie->is_seen_y_up,
                         .source = movie,
                         .object = object_of,
                         .frame_time = frame_time_of,
                         .pose_object = object_pose_of,
                         .pose_camera = camera_pose_of,
                         .atmosphere = atmosphere_of,
                         .shutter = shutter_of,
                         .find_rest_mesh = find_rest_mesh,
                         .make_rest_mesh = make_rest_mesh,
                         .pose_vertices = pose_vertices};
}
