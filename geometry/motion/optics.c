#include "geometry/motion/optics.h"

#include "geometry/motion/placement.h"

#define FILM_WIDTH_MM 36.0

static double lens_degrees(const struct movie *movie, const struct object_motion *motion,
                           struct moment own) {
    const struct channel *angle = motion_channel(motion, ATTRIBUTE_LENS, 0);
    double degrees = 0, millimetres = 0;
    motion_evaluate(motion, ATTRIBUTE_LENS, own, &degrees);
    motion_evaluate(motion, ATTRIBUTE_FOCAL_LENGTH, own, &millimetres);
    if (millimetres == 0 || angle->track.count > 0 || angle->is_driven)
        return degrees;
    return interval_clamp(attribute_traits(ATTRIBUTE_LENS)->allowed,
                          atan(FILM_WIDTH_MM / movie->film_aspect / (2 * millimetres)) * 360 / PI);
}

/* Of an object's pivot, along the view. */
static double depth_of(const struct movie *movie, uint32_t index, struct moment moment,
                       const struct camera_pose *pose) {
    double pivot[3], depth = 0;
    if (motion_is_at_infinity(movie->objects[index].motion))
        return MOTION_MAX_VALUE;
    placement_pivot(movie, &movie->objects[index], moment, pivot);
    for (int axis = 0; axis < 3; axis++)
        depth += (pivot[axis] - pose->position[axis]) * pose->direction[axis];
    return depth;
}

/* What the objects in focus add to the distance. */
static double followed_depth(const struct movie *movie, const struct object_motion *motion,
                             struct moment moment, const struct camera_pose *pose) {
    const struct focusing *focusing = &motion->focusing;
    const struct channel *distance = motion_channel(motion, ATTRIBUTE_FOCUS, 0);
    struct moment own = clock_moment(motion->clock, moment);
    if (distance->interpolations.count > 0 &&
        moment_has_reached(own, distance->interpolations.items->start))
        return 0;
    if (distance->track.count == 0)
        return focusing->has_plain ? depth_of(movie, focusing->plain_target_index, moment, pose)
                                   : 0;
    double depth = 0;
    for (size_t index = 0; index < focusing->mark_count; index++) {
        double weight = track_sample(&focusing->marks[index].weight, own).value;
        if (weight > 0)
            depth += weight * depth_of(movie, focusing->marks[index].target_index, moment, pose);
    }
    return depth;
}

void optics_pose(const struct movie *movie, const struct object_motion *motion,
                 struct moment moment, struct camera_pose *pose) {
    struct moment own = clock_moment(motion->clock, moment);
    double focus[2];
    pose->lens_degrees = lens_degrees(movie, motion, own);
    motion_evaluate(motion, ATTRIBUTE_ORTHO, own, &pose->view_height);
    motion_evaluate(motion, ATTRIBUTE_SHIFT, own, pose->shift);
    motion_evaluate(motion, ATTRIBUTE_FOCUS, own, focus);
    focus[0] = fmin(focus[0] + followed_depth(movie, motion, moment, pose), MOTION_MAX_VALUE);
    if (focus[0] > 0 && focus[1] > 0) {
        pose->focus_distance = focus[0];
        pose->aperture_radius = focus[1];
    }
}
