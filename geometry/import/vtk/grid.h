/* Cells of any type, from one piece or from several. */
#ifndef GEOMETRY_IMPORT_VTK_GRID_H
#define GEOMETRY_IMPORT_VTK_GRID_H
#include "geometry/import/vtk/geometry.h"
#include "geometry/import/vtk/shapes.h"

/* Starts zeroed, but for the names of its cells. */
struct vtk_grid {
    struct vtk_cells cells;
    uint8_t *types;
    struct vtk_attributes *pieces; /* in the order of their cells */
    size_t piece_count;
    bool has_surface, is_straightened;
};

/* Stores the type of a cell of the latest piece, if it is known and the cell's points suit it. */
bool vtk_grid_set_type(struct reader *reader, struct vtk_grid *grid, size_t cell, double type);
/* Once the latest piece has its attributes: empties its ghost cells. */
bool vtk_grid_end_piece(struct reader *reader, struct vtk_grid *grid);
void vtk_grid_free(struct vtk_grid *grid);
#endif
