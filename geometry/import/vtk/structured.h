/* The VTK datasets whose points form a lattice. */
#ifndef GEOMETRY_IMPORT_VTK_STRUCTURED_H
#define GEOMETRY_IMPORT_VTK_STRUCTURED_H
#include "geometry/import/vtk/scanner.h"

/* Each reads what follows its DATASET line, and gives the outer surface to the builder. */
bool vtk_structured_grid_read(struct vtk_scanner *scanner);
bool vtk_rectilinear_grid_read(struct vtk_scanner *scanner);
bool vtk_structured_points_read(struct vtk_scanner *scanner);
#endif
