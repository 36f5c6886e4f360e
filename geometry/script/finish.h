/* What can be settled only when the whole script and its meshes are read. */
#ifndef GEOMETRY_SCRIPT_FINISH_H
#define GEOMETRY_SCRIPT_FINISH_H
#include "geometry/script/reader.h"

/* Sets the span, the change flags, the default light and the cameras, and checks the limits that
 * depend on them. */
bool finish_movie(const struct reader *reader, struct messages *messages);
#endif
