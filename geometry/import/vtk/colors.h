/* The colours of a legacy VTK file's points or cells: given outright, or as scalars with a lookup
 * table. The first array that gives colours is kept. */
#ifndef GEOMETRY_IMPORT_VTK_COLORS_H
#define GEOMETRY_IMPORT_VTK_COLORS_H
#include "geometry/import/vtk/scanner.h"

/* Each reads what follows its keyword. */
bool vtk_read_scalars(struct vtk_scanner *scanner, struct vtk_owner *owner);
bool vtk_read_color_scalars(struct vtk_scanner *scanner, struct vtk_owner *owner);
bool vtk_read_lookup_table(struct vtk_scanner *scanner, struct vtk_owner *owner);

void vtk_warn_of_missing_table(struct reader *reader, const struct vtk_owner *owner);
#endif
