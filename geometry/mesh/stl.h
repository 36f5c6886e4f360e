/* STL, ASCII or binary, with the face colours of Materialise Magics and VisCAM. */
#ifndef GEOMETRY_MESH_STL_H
#define GEOMETRY_MESH_STL_H
#include "geometry/mesh/reader.h"

bool stl_read(struct reader *reader);
#endif
