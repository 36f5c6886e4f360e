/* What differs between two times of the movie. All reuse between frames rests on this. */
#ifndef GEOMETRY_MOTION_CHANGES_H
#define GEOMETRY_MOTION_CHANGES_H
#include "geometry/motion/movie.h"

/* Sets the flags of a finished movie's objects and of its sky. In `order`, each object comes after
 * all those from which its placement is worked out. */
void changes_find(struct movie *movie, const uint32_t *order);
#endif
