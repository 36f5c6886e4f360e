/* The VTK dataset of vertices, lines, polygons and triangle strips. */
#ifndef GEOMETRY_IMPORT_VTK_POLYDATA_H
#define GEOMETRY_IMPORT_VTK_POLYDATA_H
#include "geometry/import/vtk/scanner.h"

/* Reads what follows "DATASET POLYDATA", and gives its surface to the builder. */
bool vtk_polydata_read(struct vtk_scanner *scanner);
#endif
