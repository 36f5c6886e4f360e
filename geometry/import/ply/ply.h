/* The Stanford polygon format, ASCII or binary in either byte order. */
#ifndef GEOMETRY_IMPORT_PLY_PLY_H
#define GEOMETRY_IMPORT_PLY_PLY_H
#include "geometry/import/common/reader.h"

bool ply_read(struct reader *reader);
#endif
