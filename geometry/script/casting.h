/* Gives each object that places a model file one more object for each further part of it. */
#ifndef GEOMETRY_SCRIPT_CASTING_H
#define GEOMETRY_SCRIPT_CASTING_H
#include "geometry/script/reader.h"

/* Once the motions are finished. The script's own objects keep their indices, but not their
 * addresses. */
bool casting_expand(struct reader *reader);
#endif
