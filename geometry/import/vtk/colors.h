/* The colours of a VTK file's points or cells: given outright, or as scalars with a lookup table.
 */
#ifndef GEOMETRY_IMPORT_VTK_COLORS_H
#define GEOMETRY_IMPORT_VTK_COLORS_H
#include "geometry/import/vtk/scanner.h"

struct vtk_color {
    vec3 linear;
    float alpha;
};

/* Starts zeroed. The first array that gives colours is kept. */
struct vtk_colors {
    struct vtk_color *items; /* NULL until there are any */
    double *scalars;         /* waiting for their table */
    struct span table_name;
};

/* Each reads what follows its keyword, for `count` points or cells. */
bool vtk_read_scalars(struct vtk_scanner *scanner, size_t count, struct vtk_colors *colors);
bool vtk_read_color_scalars(struct vtk_scanner *scanner, size_t count, struct vtk_colors *colors);
bool vtk_read_lookup_table(struct vtk_scanner *scanner, size_t count, struct vtk_colors *colors);

void vtk_warn_of_missing_table(struct reader *reader, const struct vtk_colors *colors);
void vtk_free_colors(struct vtk_colors *colors);
#endif
