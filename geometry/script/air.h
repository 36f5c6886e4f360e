/* What belongs to no object, and may yet have keys: the sky, the fog and the exposure. */
#ifndef GEOMETRY_SCRIPT_AIR_H
#define GEOMETRY_SCRIPT_AIR_H
#include "geometry/script/reader.h"

bool air_read_exposure(struct reader *reader);
bool air_read_fog(struct reader *reader);
bool air_is_keyword(struct span keyword);
/* After one of those in a `key`. */
bool air_read_key(struct reader *reader, struct span keyword, double time);
#endif
