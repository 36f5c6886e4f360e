/* POINT_DATA and CELL_DATA, which end every kind of legacy VTK dataset. */
#ifndef GEOMETRY_IMPORT_VTK_ATTRIBUTES_H
#define GEOMETRY_IMPORT_VTK_ATTRIBUTES_H
#include "geometry/import/vtk/scanner.h"

/* Reads to the end of the file. Anything but attributes is an error. */
bool vtk_read_attributes(struct vtk_scanner *scanner, size_t point_count, size_t cell_count,
                         struct vtk_attributes *attributes);
#endif
