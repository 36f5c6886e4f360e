#include "geometry/motion/turntable.h"

#include "geometry/motion/camera_plan.h"
#include "geometry/motion/framing.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/rotation.h"
#include "geometry/motion/timeline.h"

void turntable_find_center(const struct movie *movie, double center[3]) {
    const struct camera_plan *plan = movie->camera_plan;
    const struct object_motion *motion =
        plan->camera_count > 0 && !plan->cameras[0]->part ? plan->cameras[0]->motion : NULL;
    struct moment moment = timeline_moment(movie, movie->start_time);
    if (!motion)
        framing_center(movie, center);
    else if (motion->target)
        placement_pivot(movie, motion->target, moment, center);
    else
        motion_evaluate(motion, ATTRIBUTE_LOOKAT, clock_moment(motion->clock, moment), center);
}

/* Clockwise from above, so that the model seems to turn anticlockwise, as a rising `angle` does. */
static void turn(const struct movie *movie, double time, const double center[3], double point[3]) {
    double sine, cosine, period = movie->camera_plan->turntable.period;
    if (period <= 0)
        return;
    rotation_sine_cosine(-360 * ((time - movie->start_time) / period), &sine, &cosine);
    int first = movie->is_seen_y_up ? 2 : 0, second = (first + 1) % 3;
    double x = point[first] - center[first], y = point[second] - center[second];
    point[first] += (cosine - 1) * x - sine * y;
    point[second] += sine * x + (cosine - 1) * y;
}

void turntable_carry_point(const struct movie *movie, double time, double point[3]) {
    turn(movie, time, movie->camera_plan->turntable.center, point);
}

struct camera_pose turntable_carry_camera(const struct movie *movie, double time,
                                          struct camera_pose pose) {
    turntable_carry_point(movie, time, pose.position);
    turn(movie, time, (const double[3]){0}, pose.direction);
    turn(movie, time, (const double[3]){0}, pose.up);
    return pose;
}
