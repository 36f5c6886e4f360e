/* The outer surface of an unstructured grid: its flat cells, and those faces of its solid cells
 * that no other cell has. */
#ifndef GEOMETRY_IMPORT_VTK_SURFACE_H
#define GEOMETRY_IMPORT_VTK_SURFACE_H
#include "geometry/import/vtk/attributes.h"
#include "geometry/import/vtk/geometry.h"

/* Each cell must be of a known type, and have the points that the type needs. */
bool vtk_add_surface(struct reader *reader, const struct vtk_cells *cells, const uint8_t *types,
                     const struct vtk_attributes *attributes);
#endif
