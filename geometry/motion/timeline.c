#include "geometry/motion/timeline.h"

#include <float.h>

#include "geometry/motion/motion.h"

/* A frame's time takes four roundings, and its ends and the key one each when they are read. Each
 * is at most DBL_EPSILON of the larger end; this leaves room for times that a program summed. */
#define TIME_ROUNDING (64 * DBL_EPSILON)

struct interval timeline_span_of_keys(const struct movie *movie) {
    struct interval all = movie->air->key_times, cameras = interval_empty();
    bool camera_has_two_keys = false, has_velocity = false;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct object_motion *motion = movie->objects[index].motion;
        all = interval_join(all, motion->key_times);
        has_velocity |= motion->has_velocity;
        if (movie->objects[index].kind == OBJECT_CAMERA) {
            cameras = interval_join(cameras, motion->key_times);
            camera_has_two_keys |= motion->key_times.low < motion->key_times.high;
        }
    }
    if (camera_has_two_keys)
        return cameras;
    if (all.low > all.high)
        return (struct interval){0, 1};
    /* Velocities that all start together need some time to show. */
    if (all.low == all.high && has_velocity)
        all.high += 1;
    return all;
}

/* From one frame to the next, in the whole span. */
static uint32_t step_count(const struct movie *movie) {
    return movie->frame_count - !movie->is_loop;
}

double movie_frame_time(const struct movie *movie, uint32_t frame) {
    if (frame <= 1 || movie->frame_count <= 1)
        return movie->start_time;
    if (frame - 1 == step_count(movie))
        return movie->end_time;
    return movie->start_time +
           (movie->end_time - movie->start_time) * (frame - 1) / step_count(movie);
}

struct moment timeline_moment(const struct movie *movie, double time) {
    struct interval span = {movie->start_time, movie->end_time};
    return (struct moment){time, TIME_ROUNDING * interval_magnitude(span)};
}

struct period timeline_period(const struct movie *movie) {
    return (struct period){timeline_moment(movie, movie->start_time),
                           timeline_moment(movie, movie->end_time)};
}

double timeline_half_shutter(const struct movie *movie) {
    return step_count(movie) == 0
               ? 0
               : movie->shutter * (movie->end_time - movie->start_time) / step_count(movie) / 2;
}

struct period timeline_exposed_period(const struct movie *movie) {
    double half = timeline_half_shutter(movie);
    return (struct period){timeline_moment(movie, movie->start_time - half),
                           timeline_moment(movie, movie->end_time + half)};
}

struct moment timeline_held_moment(const struct movie *movie, double time) {
    double held = fmin(fmax(time, movie->start_time), movie->end_time);
    struct period exposed = timeline_exposed_period(movie);
    return timeline_moment(movie,
                           time >= exposed.start.time && time <= exposed.end.time ? held : time);
}
