/* What can be settled only when the whole script and its meshes are read. */
#ifndef GEOMETRY_SCRIPT_FINISH_H
#define GEOMETRY_SCRIPT_FINISH_H
#include "geometry/script/reader.h"

/* Sets the span, the actions, the change flags, the default light and the cameras. Errors that
 * need not stop it are listed among the reader's messages. */
bool finish_movie(struct reader *reader);
#endif
