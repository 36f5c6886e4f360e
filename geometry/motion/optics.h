/* The lens of a script's camera. */
#ifndef GEOMETRY_MOTION_OPTICS_H
#define GEOMETRY_MOTION_OPTICS_H
#include "geometry/motion/motion.h"

/* Gives a pose that is already placed its view angle or height, and its focus. The moment is the
 * world's. */
void optics_pose(const struct movie *movie, const struct object_motion *motion,
                 struct moment moment, struct camera_pose *pose);
#endif
