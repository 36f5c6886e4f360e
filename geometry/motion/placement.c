#include "geometry/motion/placement.h"

#include "geometry/motion/camera_plan.h"
#include "geometry/motion/parts.h"
#include "geometry/motion/rotation.h"

/* Scales multiply down a line of parents. Held to this, they stay finite as floats. */
static const struct interval any_cell = {-1e36, 1e36};

static struct transform parent_placement(const struct movie *movie,
                                         const struct movie_object *object, struct moment moment) {
    const struct movie_object *parent = object->motion->parent;
    return parent ? placement_at(movie, parent, moment) : transform_identity();
}

static bool has_extent(const struct movie_object *object) {
    return object->kind != OBJECT_CAMERA && !motion_is_at_infinity(object->motion);
}

static void find_pivot(const struct movie_object *object, struct transform outer, struct moment own,
                       double center[3], double pivot[3]) {
    double position[3];
    motion_evaluate(object->motion, ATTRIBUTE_AT, own, position);
    if (has_extent(object))
        motion_evaluate(object->motion, ATTRIBUTE_CENTER, own, center);
    bool at_infinity = motion_is_at_infinity(object->motion);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] += center[axis];
        outer.row[axis][3] *= !at_infinity;
    }
    transform_point(&outer, position, pivot);
    if (at_infinity)
        rotation_normalize(pivot, pivot);
}

void placement_pivot(const struct movie *movie, const struct movie_object *object,
                     struct moment moment, double pivot[3]) {
    double center[3] = {0};
    find_pivot(object, parent_placement(movie, object, moment),
               clock_moment(object->motion->clock, moment), center, pivot);
}

bool placement_is_aimed(const struct movie_object *object) {
    const struct object_motion *motion = object->motion;
    return object->kind == OBJECT_CAMERA || motion->target || motion->faces_viewer ||
           motion_has(motion, ATTRIBUTE_LOOKAT);
}

static struct transform aim_object(const struct movie *movie, const struct movie_object *object,
                                   const double pivot[3], struct moment moment) {
    const struct object_motion *motion = object->motion;
    double target[3], toward[3];
    if (motion->faces_viewer)
        camera_plan_viewer(movie, moment, target);
    else if (motion->target)
        placement_pivot(movie, motion->target, moment, target);
    else
        motion_evaluate(motion, ATTRIBUTE_LOOKAT, clock_moment(motion->clock, moment), target);
    bool is_camera = object->kind == OBJECT_CAMERA;
    bool is_direction = motion->target && motion_is_at_infinity(motion->target->motion);
    for (int axis = 0; axis < 3; axis++) {
        double from = is_direction ? 0 : pivot[axis];
        toward[axis] = is_camera ? from - target[axis] : target[axis] - from;
    }
    /* A camera that stands on its target looks level, along +Y. */
    if (is_camera && toward[0] == 0 && toward[1] == 0 && toward[2] == 0)
        toward[1] = -1;
    return rotation_aim(toward);
}

struct transform placement_at(const struct movie *movie, const struct movie_object *object,
                              struct moment moment) {
    const struct object_motion *motion = object->motion;
    struct moment own = clock_moment(motion->clock, moment);
    struct transform frame = parent_placement(movie, object, moment);
    double center[3] = {0}, pivot[3], angles[3], turn[4], size[3] = {1, 1, 1};
    find_pivot(object, frame, own, center, pivot);
    motion_evaluate(motion, ATTRIBUTE_ANGLE, own, angles);
    motion_evaluate(motion, ATTRIBUTE_AXIS, own, turn);
    if (has_extent(object))
        motion_evaluate(motion, ATTRIBUTE_SIZE, own, size);
    if (placement_is_aimed(object)) {
        for (int axis = 0; axis < 3 && motion->parent && has_extent(object); axis++)
            size[axis] *= hypot(frame.row[0][axis], hypot(frame.row[1][axis], frame.row[2][axis]));
        frame = aim_object(movie, object, pivot, moment);
    }
    frame = rotation_apply(frame, angles, turn);
    for (int row = 0; row < 3; row++) {
        double *cells = frame.row[row];
        for (int column = 0; column < 3; column++) {
            cells[column] = interval_clamp(any_cell, cells[column] * size[column]);
            pivot[row] -= cells[column] * center[column];
        }
        cells[3] = interval_clamp(any_cell, pivot[row]);
    }
    return frame;
}

struct transform placement_of_file(const struct movie *movie, const struct movie_object *object,
                                   struct moment moment) {
    static const struct transform y_to_z = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    struct transform placement =
        placement_at(movie, object->owner ? object->owner : object, moment);
    return object->motion->up == UP_Y ? transform_compose(&placement, &y_to_z) : placement;
}

struct transform placement_of_mesh(const struct movie *movie, const struct movie_object *object,
                                   struct moment moment) {
    struct transform placement = placement_of_file(movie, object, moment);
    if (!object->part)
        return placement;
    struct transform inner = parts_to_file(object, moment);
    placement = transform_compose(&placement, &inner);
    for (int cell = 0; cell < 12; cell++)
        placement.row[cell / 4][cell % 4] =
            interval_clamp(any_cell, placement.row[cell / 4][cell % 4]);
    return placement;
}
