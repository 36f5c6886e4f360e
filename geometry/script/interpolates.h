/* The `interpolate` statement. Its object may be defined further down. */
#ifndef GEOMETRY_SCRIPT_INTERPOLATES_H
#define GEOMETRY_SCRIPT_INTERPOLATES_H
#include "geometry/script/reader.h"

bool interpolates_read(struct reader *reader);
/* Once all objects are known. Lists those that are not as errors; false if reading must stop. */
bool interpolates_resolve(struct reader *reader);
/* Once the movie's span is known and its objects' keys are finished. */
bool interpolates_lay(struct reader *reader);
#endif
