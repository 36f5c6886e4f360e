/* The Stanford polygon format, ASCII or binary in either byte order. */
#ifndef GEOMETRY_MESH_PLY_PLY_H
#define GEOMETRY_MESH_PLY_PLY_H
#include "geometry/mesh/reader.h"

bool ply_read(struct reader *reader);
#endif
