#include "geometry/motion/framing.h"

#include "geometry/motion/placement.h"
#include "geometry/motion/timeline.h"

#define MARGIN 1.05

struct box {
    struct interval axis[3];
};

static struct interval multiply(struct interval a, struct interval b) {
    struct interval product = interval_empty();
    interval_include(&product, a.low * b.low);
    interval_include(&product, a.low * b.high);
    interval_include(&product, a.high * b.low);
    interval_include(&product, a.high * b.high);
    return product;
}

static struct box mesh_box(const struct mesh *mesh) {
    struct box box;
    for (int axis = 0; axis < 3; axis++)
        box.axis[axis] = (struct interval){mesh->origin[axis] + mesh->lower.axis[axis],
                                           mesh->origin[axis] + mesh->upper.axis[axis]};
    return box;
}

static bool keeps_its_outline(const struct object_motion *motion, struct period period) {
    bool aim_varies =
        motion_has(motion, ATTRIBUTE_LOOKAT) && (motion_varies(motion, ATTRIBUTE_LOOKAT, period) ||
                                                 motion_varies(motion, ATTRIBUTE_AT, period));
    return !aim_varies && !motion_varies(motion, ATTRIBUTE_ANGLE, period) &&
           !motion_varies(motion, ATTRIBUTE_SIZE, period);
}

static struct box turn_box(struct box box, const struct transform *placement) {
    struct box turned = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            double factor = placement->row[row][column];
            struct interval term = multiply(box.axis[column], (struct interval){factor, factor});
            turned.axis[row].low += term.low;
            turned.axis[row].high += term.high;
        }
    return turned;
}

/* Holds the box at its largest size, turned any way. */
static struct box sweep_box(struct box box, const struct object_motion *motion,
                            struct period period) {
    double radius = 0;
    for (int axis = 0; axis < 3; axis++) {
        struct interval size = motion_range(motion, ATTRIBUTE_SIZE, axis, period);
        radius = hypot(radius, interval_magnitude(multiply(box.axis[axis], size)));
    }
    return (struct box){{{-radius, radius}, {-radius, radius}, {-radius, radius}}};
}

static void include_object(struct box *scene, const struct movie *movie,
                           const struct movie_object *object) {
    struct period period = timeline_period(movie);
    if (object->kind != OBJECT_SURFACE || !motion_appears_in(object->motion, period))
        return;
    struct box box = mesh_box(movie->meshes[object->mesh_index]);
    struct transform placement = placement_at(object, period.start);
    box = keeps_its_outline(object->motion, period) ? turn_box(box, &placement)
                                                    : sweep_box(box, object->motion, period);
    for (int axis = 0; axis < 3; axis++) {
        struct interval path = motion_range(object->motion, ATTRIBUTE_AT, axis, period);
        interval_include(&scene->axis[axis], path.low + box.axis[axis].low);
        interval_include(&scene->axis[axis], path.high + box.axis[axis].high);
    }
}

struct camera_pose framing_camera(const struct movie *movie) {
    struct box scene = {{interval_empty(), interval_empty(), interval_empty()}};
    for (uint32_t index = 0; index < movie->object_count; index++)
        include_object(&scene, movie, &movie->objects[index]);
    double center[3] = {0}, radius = 0;
    for (int axis = 0; axis < 3 && scene.axis[axis].low <= scene.axis[axis].high; axis++) {
        center[axis] = (scene.axis[axis].low + scene.axis[axis].high) / 2;
        radius = hypot(radius, scene.axis[axis].high - center[axis]);
    }

    struct camera_pose camera = {.name = "default",
                                 .lens_degrees = attribute_traits(ATTRIBUTE_LENS)->fallback};
    /* The sphere about the box touches the nearer pair of the picture's edges. */
    double narrowing = fmin(1, (double)movie->width / movie->height);
    double half_angle = atan(tan(camera.lens_degrees * (PI / 360)) * narrowing);
    double distance = MARGIN * (radius > 0 ? radius : 1) / sin(half_angle);
    /* From the front, the right and above, so that three sides of a box show. */
    struct transform aim = placement_aim((const double[3]){1, -2, 1});
    for (int axis = 0; axis < 3; axis++) {
        camera.position[axis] = center[axis] + distance * aim.row[axis][2];
        camera.direction[axis] = -aim.row[axis][2];
        camera.up[axis] = aim.row[axis][1];
    }
    return camera;
}
