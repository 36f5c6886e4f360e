/* Reads a movie script and the meshes that it names. */
#ifndef GEOMETRY_SCRIPT_SCRIPT_H
#define GEOMETRY_SCRIPT_SCRIPT_H
#include "geometry/base/inputs.h"
#include "geometry/base/messages.h"
#include "geometry/motion/movie.h"

/* `path` is a script, or a mesh file, which becomes one still. Slips are added to `messages` as
 * warnings. On failure returns NULL: the last error is in err, and any before it in `messages`. */
struct movie *script_load(const char *path, struct messages *messages, struct error *err);
/* The same, seen from the bookmark `view` unless that is NULL. Lists its files in `inputs`, unless
 * that is NULL. */
struct movie *script_load_view(const char *path, const char *view, struct inputs *inputs,
                               struct messages *messages, struct error *err);
#endif
