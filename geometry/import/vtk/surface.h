/* What shows of an unstructured grid: its flat cells, those faces of its solid cells that no other
 * cell has, and its lines and points if the builder takes them. Pieces join where their points lie
 * in the same places. */
#ifndef GEOMETRY_IMPORT_VTK_SURFACE_H
#define GEOMETRY_IMPORT_VTK_SURFACE_H
#include "geometry/import/vtk/grid.h"

bool vtk_add_surface(struct reader *reader, const struct vtk_grid *grid);
#endif
