/* How large each object ever looks. What is out of view counts as if the camera had turned to it,
 * since it may show in a mirror or cast a shadow. */
#ifndef GEOMETRY_DETAIL_PROMINENCE_H
#define GEOMETRY_DETAIL_PROMINENCE_H
#include "geometry/motion/movie.h"

/* The largest values in any frame, in heights of the picture. Either may be infinite. */
struct prominence {
    double unit;  /* of one unit of the mesh's own length, at its nearest vertex */
    double whole; /* of the diagonal of its bounds */
};

/* One for each object, which the caller frees. That of a sequence is for its own mesh
 * alone. On failure fills err and returns NULL. */
struct prominence *prominence_measure(const struct movie *movie, struct error *err);
#endif
