/* The camera of a movie that has none. */
#ifndef GEOMETRY_MOTION_FRAMING_H
#define GEOMETRY_MOTION_FRAMING_H
#include "geometry/motion/movie.h"

/* One still view that holds every surface at every frame. The change flags must be set. */
struct camera_pose framing_camera(const struct movie *movie);
/* Finds the middle of what that holds, and returns its radius. */
double framing_center(const struct movie *movie, double center[3]);
/* Its direction, from very far away: what objects that face the viewer do while it is being found.
 */
struct camera_pose framing_from_afar(void);
#endif
