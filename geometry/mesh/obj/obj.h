/* Wavefront OBJ: polygons with normals, vertex colours and materials. */
#ifndef GEOMETRY_MESH_OBJ_OBJ_H
#define GEOMETRY_MESH_OBJ_OBJ_H
#include "geometry/mesh/reader.h"

bool obj_read(struct reader *reader);
#endif
