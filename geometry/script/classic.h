/* The head of a script: its description, its frame count and the classic keyframe section. */
#ifndef GEOMETRY_SCRIPT_CLASSIC_H
#define GEOMETRY_SCRIPT_CLASSIC_H
#include "geometry/script/reader.h"

/* Stops before the first statement. */
bool classic_read(struct reader *reader);
/* Whether the text starts as a movie does. */
bool classic_is_ahead(struct text text);
#endif
