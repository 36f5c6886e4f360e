#include "geometry/script/finish.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/motion/camera_plan.h"
#include "geometry/motion/motion.h"
#include "geometry/motion/timeline.h"

/* The length of a cross product takes the fourth power of this, which must fit a float. */
#define MAX_SURFACE_WIDTH 1e9

enum { MAX_SUN_DEGREES = 180, MAX_BLEND_DEPTH = 100 };

static const struct period all_time = {{-MOTION_MAX_VALUE, 0}, {MOTION_MAX_VALUE, 0}};

static double surface_width(const struct mesh *mesh, const struct object_motion *motion) {
    double width = 0;
    for (int axis = 0; axis < 3; axis++) {
        double size = interval_magnitude(motion_range(motion, ATTRIBUTE_SIZE, axis, all_time));
        width = fmax(width, size * ((double)mesh->upper.axis[axis] - mesh->lower.axis[axis]));
    }
    return width;
}

static bool blends_too_deep(const struct object_motion *motion) {
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        for (int component = 0; component < ATTRIBUTE_MAX_WIDTH; component++)
            if (motion->channels[attribute][component].lent_count > MAX_BLEND_DEPTH)
                return true;
    return false;
}

static bool check_limits(const struct movie *movie, const struct movie_object *object,
                         struct error *err) {
    const struct object_motion *motion = object->motion;
    struct place place = {movie->path, object->line};
    struct period period = timeline_period(movie);
    if (blends_too_deep(motion))
        return error_set(err, ERROR_INPUT, place,
                         "the colour of '%s' blends through more than %d earlier objects",
                         object->name, MAX_BLEND_DEPTH);
    if (motion->has_velocity &&
        fmax(motion_magnitude(motion, ATTRIBUTE_AT, period),
             motion_magnitude(motion, ATTRIBUTE_ANGLE, period)) > MOTION_MAX_VALUE)
        return error_set(err, ERROR_INPUT, place,
                         "the velocity or spin of '%s' carries it past the limit of %g",
                         object->name, MOTION_MAX_VALUE);
    if (object->kind == OBJECT_SURFACE &&
        surface_width(movie->meshes[object->mesh_index], motion) > MAX_SURFACE_WIDTH)
        return error_set(err, ERROR_INPUT, place, "'%s' is wider than the limit of %g units",
                         object->name, MAX_SURFACE_WIDTH);
    if (!motion_is_at_infinity(motion))
        return true;
    struct interval width = motion_range(motion, ATTRIBUTE_SIZE, 0, all_time);
    return (width.low >= 0 && width.high <= MAX_SUN_DEGREES) ||
           error_set(err, ERROR_INPUT, place,
                     "the size of the sun '%s' is its width, which must be from 0 to %d degrees",
                     object->name, MAX_SUN_DEGREES);
}

static bool mesh_emits(const struct mesh *mesh) {
    for (uint32_t index = 0; index < mesh->triangle_count; index++)
        if (vec3_largest(mesh->materials[mesh->triangle_materials[index]].emission) > 0)
            return true;
    return false;
}

/* All times count, not only the span, so that rendering part of a movie keeps its lighting. */
static bool find_emitter(const struct movie *movie, bool *is_mesh_dark) {
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        if (object->kind == OBJECT_CAMERA || !motion_appears_in(object->motion, all_time))
            continue;
        if (motion_has(object->motion, ATTRIBUTE_LIGHT)) {
            if (motion_magnitude(object->motion, ATTRIBUTE_LIGHT, all_time) > 0)
                return true;
        } else if (object->kind == OBJECT_SURFACE && !is_mesh_dark[object->mesh_index]) {
            if (mesh_emits(movie->meshes[object->mesh_index]))
                return true;
            is_mesh_dark[object->mesh_index] = true;
        }
    }
    return false;
}

static bool choose_light(const struct reader *reader, struct messages *messages) {
    struct movie *movie = reader->movie;
    bool *is_mesh_dark = array_create(movie->mesh_count, sizeof *is_mesh_dark);
    if (!is_mesh_dark)
        return error_out_of_memory(reader->err);
    movie->has_default_light = !reader->has_sky && !find_emitter(movie, is_mesh_dark);
    free(is_mesh_dark);
    if (movie->has_default_light)
        messages_add(messages, MESSAGE_NOTE, (struct place){movie->path, 0},
                     "the scene has no light and no sky, so it gets a default sky and sun");
    return true;
}

static bool plan_cameras(struct movie *movie, struct messages *messages, struct error *err) {
    struct place place = {movie->path, 0};
    movie->camera_plan = camera_plan_create(movie);
    if (!movie->camera_plan)
        return error_out_of_memory(err);
    if (movie->camera_plan->camera_count == 0) {
        messages_add(messages, MESSAGE_NOTE, place,
                     "there is no camera to use, so a default one frames the whole scene");
        return true;
    }
    uint32_t gap = camera_plan_first_gap(movie);
    if (gap > 0)
        messages_add(messages, MESSAGE_NOTE, place,
                     "no camera is present at frame %u, so '%s' stands in", gap,
                     movie_pose_camera(movie, movie_frame_time(movie, gap)).name);
    return true;
}

bool finish_movie(const struct reader *reader, struct messages *messages) {
    struct movie *movie = reader->movie;
    if (!reader->has_time) {
        struct interval span = timeline_span_of_keys(movie);
        movie->start_time = span.low;
        movie->end_time = span.high;
    }
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct movie_object *object = &movie->objects[index];
        motion_finish(object->motion);
        if (!check_limits(movie, object, reader->err))
            return false;
        object->changes = timeline_changes(movie, object);
    }
    return plan_cameras(movie, messages, reader->err) && choose_light(reader, messages);
}
