/* The statement `map`. */
#ifndef GEOMETRY_SCRIPT_MAPS_H
#define GEOMETRY_SCRIPT_MAPS_H
#include "geometry/script/reader.h"

bool maps_read(struct reader *reader);
#endif
