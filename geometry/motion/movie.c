#include "geometry/motion/movie.h"

#include <stdlib.h>

#include "geometry/motion/look.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/timeline.h"

#define SUN_WIDTH_DEGREES 0.53

void movie_destroy(struct movie *movie) {
    if (!movie)
        return;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        free(movie->objects[index].name);
        motion_destroy(movie->objects[index].motion);
    }
    for (uint32_t index = 0; index < movie->mesh_count; index++)
        mesh_destroy(movie->meshes[index]);
    free(movie->objects);
    free((void *)movie->meshes);
    free(movie->camera_plan);
    free(movie->path);
    free(movie);
}

static double sun_width_degrees(const struct object_motion *motion, struct moment moment) {
    struct sample size = channel_sample(&motion->channels[ATTRIBUTE_SIZE][0], moment);
    return size.value + size.open_share * SUN_WIDTH_DEGREES;
}

static float evaluate_one(const struct object_motion *motion, enum attribute attribute,
                          struct moment moment) {
    double value = 0;
    motion_evaluate(motion, attribute, moment, &value);
    return (float)value;
}

static struct beam beam_at(const struct object_motion *motion, struct moment moment) {
    float limit = evaluate_one(motion, ATTRIBUTE_LIMIT, moment),
          spot = evaluate_one(motion, ATTRIBUTE_SPOT, moment);
    return (struct beam){limit < 0 ? INFINITY : limit, evaluate_one(motion, ATTRIBUTE_FADE, moment),
                         spot, float_min(evaluate_one(motion, ATTRIBUTE_EDGE, moment), spot)};
}

struct atmosphere movie_atmosphere(const struct movie *movie, double time) {
    (void)time;
    return (struct atmosphere){movie->sky, 0, movie->fog_color, movie->fog_density,
                               movie->exposure_stops};
}

struct object_pose movie_pose_object(const struct movie *movie, uint32_t object_index,
                                     double time) {
    const struct movie_object *object = &movie->objects[object_index];
    const struct mesh *mesh =
        object->kind == OBJECT_SURFACE ? movie->meshes[object->mesh_index] : NULL;
    struct moment moment = timeline_moment(movie, time);
    bool at_infinity = motion_is_at_infinity(object->motion);
    return (struct object_pose){
        .visible = motion_is_present(object->motion, moment),
        .at_infinity = at_infinity,
        .sun_width_degrees = at_infinity ? sun_width_degrees(object->motion, moment) : 0,
        .to_world = placement_at(object, moment),
        .look = look_at_moment(object->motion, mesh, moment),
        .beam = beam_at(object->motion, moment),
    };
}
