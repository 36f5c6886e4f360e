/* Reads a movie script and the meshes that it names. */
#ifndef GEOMETRY_SCRIPT_SCRIPT_H
#define GEOMETRY_SCRIPT_SCRIPT_H
#include "geometry/base/messages.h"
#include "geometry/motion/movie.h"

/* `path` is a script, or a mesh file, which becomes one still. Slips are added to `messages` as
 * warnings. On failure fills err and returns NULL. */
struct movie *script_load(const char *path, struct messages *messages, struct error *err);
#endif
