#include "geometry/base/transform.h"

#include <math.h>

struct transform transform_identity(void) {
    return (struct transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

struct transform transform_compose(const struct transform *outer, const struct transform *inner) {
    struct transform product = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            for (int term = 0; term < 3; term++)
                product.row[row][column] += outer->row[row][term] * inner->row[term][column];
        product.row[row][3] += outer->row[row][3];
    }
    return product;
}

static double cofactor(const struct transform *transform, int row, int column) {
    const double *next = transform->row[(row + 1) % 3], *last = transform->row[(row + 2) % 3];
    return next[(column + 1) % 3] * last[(column + 2) % 3] -
           next[(column + 2) % 3] * last[(column + 1) % 3];
}

double transform_determinant(const struct transform *transform) {
    double determinant = 0;
    for (int column = 0; column < 3; column++)
        determinant += transform->row[0][column] * cofactor(transform, 0, column);
    return determinant;
}

bool transform_invert(const struct transform *transform, struct transform *inverse) {
    double determinant = transform_determinant(transform);
    if (!isnormal(determinant))
        return false;
    struct transform result = {0};
    for (int row = 0; row < 3; row++)
        for (int term = 0; term < 3; term++) {
            result.row[row][term] = cofactor(transform, term, row) / determinant;
            result.row[row][3] -= result.row[row][term] * transform->row[term][3];
        }
    *inverse = result;
    return true;
}

void transform_point(const struct transform *transform, const double point[3], double result[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double *row = transform->row[axis];
        result[axis] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
}
