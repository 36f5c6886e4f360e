/* STL, ASCII or binary, with the face colours of Materialise Magics and VisCAM. */
#ifndef GEOMETRY_IMPORT_STL_STL_H
#define GEOMETRY_IMPORT_STL_STL_H
#include "geometry/import/common/reader.h"

bool stl_read(struct reader *reader);
#endif
