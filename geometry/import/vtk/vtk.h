/* Legacy VTK files, ASCII and binary, versions 1.0 to 5.1. */
#ifndef GEOMETRY_IMPORT_VTK_VTK_H
#define GEOMETRY_IMPORT_VTK_VTK_H
#include "geometry/import/common/reader.h"

bool vtk_read(struct reader *reader);
#endif
