/* The sections that several kinds of VTK dataset share: points, and lists of cells. */
#ifndef GEOMETRY_IMPORT_VTK_GEOMETRY_H
#define GEOMETRY_IMPORT_VTK_GEOMETRY_H
#include "geometry/import/vtk/scanner.h"

/* Cell i is made of points[offsets[i]] up to, but not including, points[offsets[i + 1]]. */
struct vtk_cells {
    const char *section, *noun; /* for messages: "POLYGONS", "polygon" */
    size_t count;
    size_t *offsets;
    uint32_t *points; /* checked against the builder's points, unless they may hold counts */
    /* As those of a polyhedron do. The first number too large for a point is then only noted. */
    bool may_hold_counts;
    struct {
        size_t cell, line;
    } first_doubt;
};

/* Each reads what follows its keyword. The points go to the builder. */
bool vtk_read_points(struct vtk_scanner *scanner);
bool vtk_read_cells(struct vtk_scanner *scanner, struct vtk_cells *cells);
/* For a cell that uses a point which the file lacks. */
bool vtk_fail_at_point(struct reader *reader, const struct vtk_cells *cells, size_t cell,
                       double point);
void vtk_free_cells(struct vtk_cells *cells);
#endif
