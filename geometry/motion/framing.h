/* The camera of a movie that has none. */
#ifndef GEOMETRY_MOTION_FRAMING_H
#define GEOMETRY_MOTION_FRAMING_H
#include "geometry/motion/movie.h"

/* One still view that holds every surface wherever it goes during the movie. */
struct camera_pose framing_camera(const struct movie *movie);
#endif
