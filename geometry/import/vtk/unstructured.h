/* The VTK dataset of cells of any type. */
#ifndef GEOMETRY_IMPORT_VTK_UNSTRUCTURED_H
#define GEOMETRY_IMPORT_VTK_UNSTRUCTURED_H
#include "geometry/import/vtk/scanner.h"

/* Reads what follows "DATASET UNSTRUCTURED_GRID", and gives its surface to the builder. */
bool vtk_unstructured_read(struct vtk_scanner *scanner);
#endif
