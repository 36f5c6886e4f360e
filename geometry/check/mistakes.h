/* What a sound script may still get wrong: lamps that light nothing and cameras that see nothing.
 */
#ifndef GEOMETRY_CHECK_MISTAKES_H
#define GEOMETRY_CHECK_MISTAKES_H
#include "geometry/base/messages.h"
#include "geometry/motion/movie.h"

/* Looks at a few frames, and adds a warning for each lamp and camera that is wrong in all of those
 * in which it is used. False, with err filled, if the scene cannot be built. */
bool mistakes_find(const struct movie *movie, struct messages *messages, struct error *err);
#endif
