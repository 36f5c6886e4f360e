/* Finds statements that are valid and yet change nothing, for want of another, and the parts of
 * model files that are not used. */
#ifndef GEOMETRY_CHECK_IDLE_H
#define GEOMETRY_CHECK_IDLE_H
#include "geometry/base/messages.h"
#include "geometry/motion/movie.h"

/* Adds a note for each, at the line of its object or at its file. They harm no picture, so none is
 * a warning. */
void idle_find(const struct movie *movie, struct messages *messages);
#endif
