/* Legacy VTK files, ASCII and binary, versions 1.0 to 5.1. */
#ifndef GEOMETRY_IMPORT_VTK_VTK_H
#define GEOMETRY_IMPORT_VTK_VTK_H
#include "geometry/import/common/reader.h"

#define VTK_XML_ADVICE                                                                             \
    "this is XML VTK (.vtp or .vtu), not legacy VTK; convert it in ParaView with Save Data, as a " \
    "Legacy VTK file"

bool vtk_read(struct reader *reader);
#endif
