#include "geometry/import/assimp/placement.h"

/* Rodrigues' formula. */
struct transform placement_turn(const double axis[3], double degrees) {
    double length = sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    struct transform turn = transform_identity();
    if (length == 0 || degrees == 0)
        return turn;
    double cosine = cos(degrees * PI / 180), sine = sin(degrees * PI / 180);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            double across = row == column ? cosine
                                          : (column == (row + 1) % 3 ? -sine : sine) * axis[3 - row - column] / length;
            turn.row[row][column] = across + (1 - cosine) * axis[row] * axis[column] / (length * length);
        }
    return turn;
}

/* Each row of these products is the quaternion times four times one of its parts. The largest is
 * the most exact (Shepperd 1978). */
static void find_quaternion(const struct transform *turn, double quaternion[4]) {
    const double (*m)[4] = turn->row;
    double trace = m[0][0] + m[1][1] + m[2][2];
    const double products[4][4] = {
        {1 + 2 * m[0][0] - trace, m[0][1] + m[1][0], m[0][2] + m[2][0], m[2][1] - m[1][2]},
        {m[0][1] + m[1][0], 1 + 2 * m[1][1] - trace, m[1][2] + m[2][1], m[0][2] - m[2][0]},
        {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 + 2 * m[2][2] - trace, m[1][0] - m[0][1]},
        {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1], 1 + trace}};
    int best = 0;
    for (int part = 1; part < 4; part++)
        best = products[part][part] > products[best][best] ? part : best;
    const double *row = products[best];
    double length = hypot(hypot(row[0], row[1]), hypot(row[2], row[3]));
    for (int part = 0; part < 4; part++)
        quaternion[part] = row[part] / length;
}

struct asset_placement placement_from_transform(const struct transform *transform) {
    struct asset_placement placement;
    struct transform turn = transform_identity();
    const double (*rows)[4] = transform->row;
    for (int axis = 0; axis < 3; axis++) {
        double scale = hypot(hypot(rows[0][axis], rows[1][axis]), rows[2][axis]);
        placement.scale[axis] = axis == 0 && transform_determinant(transform) < 0 ? -scale : scale;
        placement.translation[axis] = rows[axis][3];
        for (int row = 0; row < 3 && scale > 0; row++)
            turn.row[row][axis] = rows[row][axis] / placement.scale[axis];
    }
    find_quaternion(&turn, placement.rotation);
    return placement;
}
