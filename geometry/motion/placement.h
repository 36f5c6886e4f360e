/* Where an object stands and which way it faces. */
#ifndef GEOMETRY_MOTION_PLACEMENT_H
#define GEOMETRY_MOTION_PLACEMENT_H
#include "geometry/motion/motion.h"
#include "geometry/motion/movie.h"

/* The rotation that turns +Z along `toward` and keeps +Y as near as it can to the world's Z, or to
 * its Y when `toward` is vertical. No rotation if `toward` is zero. */
struct transform placement_aim(const double toward[3]);
/* Translate · Aim · Rz · Rx · Ry · Scale. A camera looks along its -Z and is never scaled. */
struct transform placement_at(const struct movie_object *object, struct moment moment);
#endif
