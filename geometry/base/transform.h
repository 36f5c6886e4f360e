/* Affine maps in double precision, which map coordinates need. */
#ifndef GEOMETRY_BASE_TRANSFORM_H
#define GEOMETRY_BASE_TRANSFORM_H
#include <stdbool.h>

/* The top three rows of a 4 by 4 matrix; the last column is the translation. */
struct transform {
    double row[3][4];
};

struct transform transform_identity(void);
/* The map that applies `inner` first. */
struct transform transform_compose(const struct transform *outer, const struct transform *inner);
double transform_determinant(const struct transform *transform);
/* False, with nothing written, if the map flattens space. */
bool transform_invert(const struct transform *transform, struct transform *inverse);
/* `result` must not be `point`. */
void transform_point(const struct transform *transform, const double point[3], double result[3]);
#endif
