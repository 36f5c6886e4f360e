/* Modellers mark every material as double-sided, a bulb's too. The inside of a closed lamp lights
 * nothing that can be seen, and would only waste half of the lamp's shadow rays. */
#ifndef GEOMETRY_MOTION_SEALING_H
#define GEOMETRY_MOTION_SEALING_H
#include "geometry/motion/movie.h"

/* Darkens the back of each opaque material whose surfaces are all closed and face outward, unless
 * the camera may get inside one. The cameras must be settled. False if memory runs out. */
bool sealing_apply(struct movie *movie);
#endif
