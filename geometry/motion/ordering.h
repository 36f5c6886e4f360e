/* The order in which objects can be placed, and the cycles that forbid one. */
#ifndef GEOMETRY_MOTION_ORDERING_H
#define GEOMETRY_MOTION_ORDERING_H
#include "geometry/base/messages.h"
#include "geometry/motion/movie.h"

/* The objects' indices, each after its parent and what it looks at; the caller frees them. A link
 * that closes a cycle or goes too deep is listed as an error, and cut. The camera plan must be
 * made. NULL if memory runs out. */
uint32_t *ordering_find(struct movie *movie, struct messages *messages);
#endif
