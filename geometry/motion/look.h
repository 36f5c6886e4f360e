/* An object's colour, material and light at one time of its own clock. */
#ifndef GEOMETRY_MOTION_LOOK_H
#define GEOMETRY_MOTION_LOOK_H
#include "geometry/motion/motion.h"
#include "geometry/motion/movie.h"

/* `mesh` is NULL for an object without a surface. */
struct look look_at_moment(const struct object_motion *motion, const struct mesh *mesh,
                           struct moment moment);
struct beam look_beam(const struct object_motion *motion, struct moment moment);
#endif
