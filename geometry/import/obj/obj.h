/* Wavefront OBJ: polygons with normals, vertex colours and materials. */
#ifndef GEOMETRY_IMPORT_OBJ_OBJ_H
#define GEOMETRY_IMPORT_OBJ_OBJ_H
#include "geometry/import/common/reader.h"

bool obj_read(struct reader *reader);
#endif
