#include "geometry/motion/camera_plan.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/motion/framing.h"
#include "geometry/motion/optics.h"
#include "geometry/motion/parts.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/timeline.h"

static bool is_usable(const struct movie_object *object) {
    return object->kind == OBJECT_CAMERA && !object->part && object->motion->is_enabled &&
           object->motion->presence.low <= object->motion->presence.high;
}

static int compare_entrances(const void *left, const void *right) {
    const struct movie_object *a = *(const struct movie_object *const *)left;
    const struct movie_object *b = *(const struct movie_object *const *)right;
    if (a->motion->presence.low != b->motion->presence.low)
        return a->motion->presence.low < b->motion->presence.low ? -1 : 1;
    return (a > b) - (a < b);
}

struct camera_plan *camera_plan_create(const struct movie *movie, const struct movie_object *view) {
    const size_t item_size = sizeof(const struct movie_object *);
    struct camera_plan *plan = calloc(1, sizeof *plan + (movie->object_count + 1) * item_size);
    if (!plan)
        return NULL;
    if (view)
        plan->cameras[plan->camera_count++] = view;
    for (uint32_t index = 0; index < movie->object_count && !view; index++)
        if (is_usable(&movie->objects[index]))
            plan->cameras[plan->camera_count++] = &movie->objects[index];
    qsort((void *)plan->cameras, plan->camera_count, item_size, compare_entrances);
    plan->still = framing_from_afar();
    return plan;
}

static bool has_left(const struct movie_object *camera, struct moment moment) {
    struct moment own = clock_moment(camera->motion->clock, moment);
    return camera->motion->presence.high < own.time - own.tolerance;
}

static bool is_present(const struct movie_object *camera, struct moment moment) {
    return motion_is_present(camera->motion, clock_moment(camera->motion->clock, moment));
}

/* Each search goes on from the camera last found, which is nearly always it or the next. */
uint32_t camera_plan_first_gap(const struct movie *movie) {
    const struct camera_plan *plan = movie->camera_plan;
    uint32_t index = 0;
    for (uint32_t frame = 1; frame <= movie->frame_count; frame++) {
        struct moment moment = timeline_moment(movie, movie_frame_time(movie, frame));
        for (uint32_t tried = 1; !is_present(plan->cameras[index], moment); tried++) {
            if (tried == plan->camera_count)
                return frame;
            index = (index + 1) % plan->camera_count;
        }
    }
    return 0;
}

static bool leaves_later(const struct movie_object *a, const struct movie_object *b) {
    double a_end = a->motion->presence.high, b_end = b->motion->presence.high;
    return a_end > b_end || (a_end == b_end && a < b);
}

/* The first in the file that is present; else the last to leave; else the first to come. */
static const struct movie_object *choose_camera(const struct camera_plan *plan,
                                                struct moment moment) {
    const struct movie_object *present = NULL, *gone = NULL;
    for (uint32_t index = 0; index < plan->camera_count; index++) {
        const struct movie_object *camera = plan->cameras[index];
        if (has_left(camera, moment))
            gone = !gone || leaves_later(camera, gone) ? camera : gone;
        else if ((!present || camera < present) && is_present(camera, moment))
            present = camera;
    }
    if (present)
        return present;
    return gone ? gone : plan->cameras[0];
}

void camera_plan_viewer(const struct movie *movie, struct moment moment, double position[3]) {
    const struct camera_plan *plan = movie->camera_plan;
    const struct movie_object *camera = plan->camera_count > 0 ? choose_camera(plan, moment) : NULL;
    if (camera && camera->part)
        memcpy(position, parts_pose_camera(movie, camera, moment).position,
               sizeof plan->still.position);
    else if (camera)
        placement_pivot(movie, camera, moment, position);
    else
        memcpy(position, plan->still.position, sizeof plan->still.position);
    turntable_carry_point(movie, moment.time, position);
}

static struct camera_pose pose_unturned(const struct movie *movie, double time) {
    const struct camera_plan *plan = movie->camera_plan;
    if (plan->camera_count == 0)
        return plan->still;
    struct moment moment = timeline_moment(movie, time);
    const struct movie_object *camera = choose_camera(plan, moment);
    if (camera->part)
        return parts_pose_camera(movie, camera, moment);
    struct transform placement = placement_at(movie, camera, moment);
    struct camera_pose pose = {.name = camera->name};
    for (int axis = 0; axis < 3; axis++) {
        pose.position[axis] = placement.row[axis][3];
        pose.direction[axis] = 0 - placement.row[axis][2]; /* a bare minus would give -0 */
        pose.up[axis] = placement.row[axis][1];
    }
    optics_pose(movie, camera->motion, moment, &pose);
    return pose;
}

struct camera_pose movie_pose_camera(const struct movie *movie, double time) {
    return turntable_carry_camera(movie, time, pose_unturned(movie, time));
}

static bool jumps(const struct object_motion *motion, struct period world) {
    static const enum attribute attributes[] = {
        ATTRIBUTE_AT,   ATTRIBUTE_ANGLE,        ATTRIBUTE_AXIS,  ATTRIBUTE_LOOKAT,
        ATTRIBUTE_LENS, ATTRIBUTE_FOCAL_LENGTH, ATTRIBUTE_ORTHO, ATTRIBUTE_SHIFT};
    struct period own = clock_period(motion->clock, world);
    for (size_t index = 0; index < ARRAY_COUNT(attributes); index++)
        for (int part = 0; part < attribute_traits(attributes[index])->width; part++)
            if (track_jumps(&motion_channel(motion, attributes[index], part)->track, own))
                return true;
    return false;
}

/* A jump in one camera's keys is a cut too. */
static bool is_one_shot(const struct movie *movie, double first, double second) {
    const struct camera_plan *plan = movie->camera_plan;
    if (plan->camera_count == 0)
        return true;
    struct period period = {timeline_moment(movie, fmin(first, second)),
                            timeline_moment(movie, fmax(first, second))};
    const struct movie_object *camera = choose_camera(plan, period.start);
    return camera == choose_camera(plan, period.end) && !jumps(camera->motion, period) &&
           !(camera->part && parts_cut(camera, period));
}

/* The time nearest `wanted` that no cut parts from `time`. */
static double reach_within_shot(const struct movie *movie, double time, double wanted) {
    enum { HALVING_COUNT = 24 };
    if (is_one_shot(movie, time, wanted))
        return wanted;
    double inside = time;
    for (int step = 0; step < HALVING_COUNT; step++) {
        double middle = inside + (wanted - inside) / 2;
        *(is_one_shot(movie, time, middle) ? &inside : &wanted) = middle;
    }
    return inside;
}

struct interval movie_shutter_interval(const struct movie *movie, double time) {
    if (time < movie->start_time || time > movie->end_time)
        return (struct interval){time, time};
    double half = timeline_half_shutter(movie);
    return (struct interval){reach_within_shot(movie, time, time - half),
                             reach_within_shot(movie, time, time + half)};
}
