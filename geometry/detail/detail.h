/* Geometric levels of detail. Each object gets one mesh for the whole movie, fine enough for the
 * frame in which it looks largest: so nothing pops, and no frame depends on which others are drawn.
 */
#ifndef GEOMETRY_DETAIL_DETAIL_H
#define GEOMETRY_DETAIL_DETAIL_H
#include "geometry/base/error.h"
#include "geometry/motion/movie.h"

/* Call once, when the movie's cameras are final and before a scene is made of it. Follows each
 * object's `detail` statement. The rest may err by `pixels` in a picture of that height, and lose
 * their surface if they never look larger than that; 0 leaves them whole. What emits light is
 * never changed. After a failure the movie can only be destroyed. */
bool detail_apply(struct movie *movie, float pixels, uint32_t image_height, struct error *err);
#endif
