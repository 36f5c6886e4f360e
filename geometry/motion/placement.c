#include "geometry/motion/placement.h"

/* A slope below this is rounding left by a blend, and says nothing about which way is up. */
#define VERTICAL_SLOPE 1e-9

/* Whole quarter turns are taken out first, so that they are exact. */
static struct transform turn_about(int axis, double degrees) {
    double within_turn = remainder(degrees, 360), rest = remainder(within_turn, 90);
    double sine = sin(rest * (PI / 180)), cosine = cos(rest * (PI / 180));
    for (long quarters = (lround((within_turn - rest) / 90) + 4) % 4; quarters > 0; quarters--) {
        double turned_sine = cosine;
        cosine = -sine;
        sine = turned_sine;
    }
    int next = (axis + 1) % 3, last = (axis + 2) % 3;
    struct transform turn = transform_identity();
    turn.row[next][next] = turn.row[last][last] = cosine;
    turn.row[last][next] = sine;
    turn.row[next][last] = -sine;
    return turn;
}

/* Zero gives +Z. Dividing by the largest part first keeps the squares from underflowing. */
static void normalize(const double vector[3], double unit[3]) {
    double largest = fmax(fabs(vector[0]), fmax(fabs(vector[1]), fabs(vector[2])));
    for (int axis = 0; axis < 3; axis++)
        unit[axis] = largest > 0 ? vector[axis] / largest : axis == 2;
    double length = sqrt(unit[0] * unit[0] + unit[1] * unit[1] + unit[2] * unit[2]);
    for (int axis = 0; axis < 3; axis++)
        unit[axis] /= length;
}

static void cross(const double a[3], const double b[3], double product[3]) {
    for (int axis = 0; axis < 3; axis++)
        product[axis] =
            a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

struct transform placement_aim(const double toward[3]) {
    double x[3], y[3], z[3], up[3] = {0};
    normalize(toward, z);
    up[hypot(z[0], z[1]) < VERTICAL_SLOPE ? 1 : 2] = 1;
    cross(up, z, x);
    normalize(x, x);
    cross(z, x, y);
    return (struct transform){
        {{x[0], y[0], z[0], 0}, {x[1], y[1], z[1], 0}, {x[2], y[2], z[2], 0}}};
}

static struct transform aim_object(const struct movie_object *object, const double position[3],
                                   struct moment moment) {
    bool is_camera = object->kind == OBJECT_CAMERA;
    if (!is_camera && !motion_has(object->motion, ATTRIBUTE_LOOKAT))
        return transform_identity();
    double target[3], toward[3];
    motion_evaluate(object->motion, ATTRIBUTE_LOOKAT, moment, target);
    for (int axis = 0; axis < 3; axis++)
        toward[axis] = is_camera ? position[axis] - target[axis] : target[axis] - position[axis];
    /* A camera that stands on its target looks level, along +Y. */
    if (is_camera && toward[0] == 0 && toward[1] == 0 && toward[2] == 0)
        toward[1] = -1;
    return placement_aim(toward);
}

struct transform placement_at(const struct movie_object *object, struct moment moment) {
    static const int turn_order[3] = {2, 0, 1};
    double position[3], degrees[3], size[3] = {1, 1, 1};
    motion_evaluate(object->motion, ATTRIBUTE_AT, moment, position);
    motion_evaluate(object->motion, ATTRIBUTE_ANGLE, moment, degrees);
    if (motion_is_at_infinity(object->motion))
        normalize(position, position);
    else if (object->kind != OBJECT_CAMERA)
        motion_evaluate(object->motion, ATTRIBUTE_SIZE, moment, size);

    struct transform placement = aim_object(object, position, moment);
    for (int step = 0; step < 3; step++) {
        int axis = turn_order[step];
        if (degrees[axis] == 0)
            continue;
        struct transform turn = turn_about(axis, degrees[axis]);
        placement = transform_compose(&placement, &turn);
    }
    for (int row = 0; row < 3; row++) {
        /* Adding 0 turns -0 into 0. */
        for (int column = 0; column < 3; column++)
            placement.row[row][column] = placement.row[row][column] * size[column] + 0.0;
        placement.row[row][3] = position[row];
    }
    return placement;
}
