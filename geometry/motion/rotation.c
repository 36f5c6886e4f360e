#include "geometry/motion/rotation.h"

#include "geometry/base/vector.h"

/* A slope below this is rounding left by a blend, and says nothing about which way is up. */
#define VERTICAL_SLOPE 1e-9

void rotation_sine_cosine(double degrees, double *sine, double *cosine) {
    double within_turn = remainder(degrees, 360), rest = remainder(within_turn, 90);
    *sine = sin(rest * (PI / 180));
    *cosine = cos(rest * (PI / 180));
    for (long quarters = (lround((within_turn - rest) / 90) + 4) % 4; quarters > 0; quarters--) {
        double turned_sine = *cosine;
        *cosine = -*sine;
        *sine = turned_sine;
    }
}

/* Dividing by the largest part first keeps the squares from underflowing. */
void rotation_normalize(const double vector[3], double unit[3]) {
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

struct transform rotation_aim(const double toward[3]) {
    double x[3], y[3], z[3], up[3] = {0};
    rotation_normalize(toward, z);
    up[hypot(z[0], z[1]) < VERTICAL_SLOPE ? 1 : 2] = 1;
    cross(up, z, x);
    rotation_normalize(x, x);
    cross(z, x, y);
    return (struct transform){
        {{x[0], y[0], z[0], 0}, {x[1], y[1], z[1], 0}, {x[2], y[2], z[2], 0}}};
}

/* Rodrigues: cos I + sin [u]x + (1 - cos) u u^T, with the diagonal in a form that is exact on a
 * coordinate axis. */
static struct transform turn_about(const struct transform *frame, const double unit[3],
                                   double degrees) {
    double sine = 0, cosine = 1;
    rotation_sine_cosine(degrees, &sine, &cosine);
    struct transform turn = {0};
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        double square = unit[axis] * unit[axis], mixed = (1 - cosine) * unit[next] * unit[last];
        turn.row[axis][axis] = square + cosine * (1 - square);
        turn.row[last][next] = mixed + sine * unit[axis];
        turn.row[next][last] = mixed - sine * unit[axis];
    }
    return transform_compose(frame, &turn);
}

struct transform rotation_apply(struct transform frame, const double angles[3],
                                const double turn[4]) {
    static const int order[3] = {2, 0, 1};
    if (turn[0] != 0 && (turn[1] != 0 || turn[2] != 0 || turn[3] != 0)) {
        double unit[3];
        rotation_normalize(turn + 1, unit);
        frame = turn_about(&frame, unit, turn[0]);
    }
    for (int step = 0; step < 3; step++) {
        int axis = order[step];
        if (angles[axis] != 0)
            frame = turn_about(&frame, (const double[3]){axis == 0, axis == 1, axis == 2},
                               angles[axis]);
    }
    return frame;
}

/* The last row of Rz · Rx · Ry is (-cos x sin y, sin x, cos x cos y). At cos x = 0 the other two
 * turns share an axis, and RZ takes both. */
void rotation_to_angles(const struct transform *rotation, double angles[3]) {
    const double(*row)[4] = rotation->row;
    double cosine = hypot(row[2][0], row[2][2]);
    bool is_locked = cosine < VERTICAL_SLOPE;
    angles[0] = atan2(row[2][1], cosine) * (180 / PI);
    angles[1] = is_locked ? 0 : atan2(-row[2][0], row[2][2]) * (180 / PI);
    angles[2] =
        (is_locked ? atan2(row[1][0], row[0][0]) : atan2(-row[0][1], row[1][1])) * (180 / PI);
}
