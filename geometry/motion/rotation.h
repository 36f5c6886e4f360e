/* Directions and rotations in double precision. All angles are in degrees. */
#ifndef GEOMETRY_MOTION_ROTATION_H
#define GEOMETRY_MOTION_ROTATION_H
#include "geometry/base/transform.h"

/* Exact at whole quarter turns. */
void rotation_sine_cosine(double degrees, double *sine, double *cosine);
/* Zero gives +Z. `unit` may be `vector`. */
void rotation_normalize(const double vector[3], double unit[3]);
/* The rotation that turns +Z along `toward` and keeps +Y as near as it can to the world's Z, or to
 * its Y when `toward` is vertical. No rotation if `toward` is zero. */
struct transform rotation_aim(const double toward[3]);
/* frame · A · Rz · Rx · Ry, where A turns by turn[0] about the axis turn[1..3], if that is not 0.
 */
struct transform rotation_apply(struct transform frame, const double angles[3],
                                const double turn[4]);
/* RX, RY and RZ of a pure rotation. */
void rotation_to_angles(const struct transform *rotation, double angles[3]);
#endif
