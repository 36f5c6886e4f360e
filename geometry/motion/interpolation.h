/* One `interpolate` statement: values over a cycle, blended in some space. */
#ifndef GEOMETRY_MOTION_INTERPOLATION_H
#define GEOMETRY_MOTION_INTERPOLATION_H
#include "geometry/motion/attribute.h"
#include "geometry/motion/pool.h"
#include "geometry/motion/track.h"

enum space { SPACE_SCALAR, SPACE_2D, SPACE_3D, SPACE_COLOR, SPACE_ROTATION, SPACE_COUNT };

struct interpolation {
    enum space space;
    enum curve curve;
    double start, cycle;
    bool repeats;
    struct track tracks[4]; /* over 0..1: the values, their HSV, or their quaternions */
};

/* How many numbers make one value. A rotation is an axis and then an angle. */
int space_width(enum space space);
/* Takes rising fractions, and a value for each. False if memory runs out. */
bool interpolation_set_keys(struct interpolation *interpolation, const double *fractions,
                            const double *values, size_t count, struct pool **pool);
/* One of the numbers that attribute_part lays out. */
double interpolation_sample(const struct interpolation *interpolation, int part,
                            struct moment moment);
/* Bounds it over the period. Where low equals high, all samples have the same bits. */
struct interval interpolation_range(const struct interpolation *interpolation, int part,
                                    struct period period);
#endif
