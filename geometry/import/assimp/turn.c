#include "geometry/import/assimp/turn.h"

#include "geometry/base/vector.h"

/* Rodrigues' formula. */
struct transform turn_about(const double axis[3], double degrees) {
    double length = sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    struct transform turn = transform_identity();
    if (length == 0 || degrees == 0)
        return turn;
    double cosine = cos(degrees * PI / 180), sine = sin(degrees * PI / 180);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            double across = row == column ? cosine
                                          : (column == (row + 1) % 3 ? -sine : sine) *
                                                axis[3 - row - column] / length;
            turn.row[row][column] =
                across + (1 - cosine) * axis[row] * axis[column] / (length * length);
        }
    return turn;
}
