/* Gives the objects that say `smooth` their own meshes. */
#ifndef GEOMETRY_SCRIPT_SMOOTHING_H
#define GEOMETRY_SCRIPT_SMOOTHING_H
#include "geometry/motion/movie.h"

/* Objects of one mesh and one crease angle share the result. A mesh that no object uses any more
 * is freed. */
bool smoothing_apply(struct movie *movie, struct error *err);
#endif
