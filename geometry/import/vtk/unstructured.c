#include "geometry/import/vtk/unstructured.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/vtk/attributes.h"
#include "geometry/import/vtk/surface.h"

static bool read_types(struct vtk_scanner *scanner, struct vtk_grid *grid) {
    struct reader *reader = scanner->reader;
    struct vtk_array array = {"CELL_TYPES", {VTK_SIGNED, 4}, 0, 1, 0, NULL};
    if (grid->types)
        return READER_FAIL(reader, "CELL_TYPES is given twice");
    if (!grid->cells.offsets)
        return READER_FAIL(reader, "CELL_TYPES comes before CELLS");
    if (!vtk_read_count(scanner, array.section, &array.tuple_count))
        return false;
    if (array.tuple_count != grid->cells.count)
        return READER_FAIL(reader, "CELL_TYPES count is %zu, but there are %zu cells",
                           array.tuple_count, grid->cells.count);
    grid->types = array_create(array.tuple_count, sizeof *grid->types);
    if (!grid->types)
        return error_out_of_memory(reader->err);
    if (!vtk_array_begin(scanner, &array))
        return false;
    for (size_t cell = 0; cell < array.tuple_count; cell++) {
        double type = 0;
        if (!vtk_array_read(scanner, &array, &type, 1) ||
            !vtk_grid_set_type(reader, grid, cell, type))
            return false;
    }
    return vtk_array_end(scanner, &array);
}

/* Stops before the first word that is not a section of the geometry. */
static bool read_geometry(struct vtk_scanner *scanner, struct vtk_grid *grid) {
    for (bool is_read = true; is_read;) {
        if (vtk_take_keyword(scanner, "POINTS"))
            is_read = vtk_read_points(scanner);
        else if (vtk_take_keyword(scanner, "CELLS"))
            is_read = vtk_read_cells(scanner, &grid->cells);
        else if (vtk_take_keyword(scanner, "CELL_TYPES"))
            is_read = read_types(scanner, grid);
        else if (vtk_take_keyword(scanner, "FIELD"))
            is_read = vtk_read_field(scanner, NULL);
        else
            return grid->types || grid->cells.count == 0 ||
                   vtk_expect_keyword(scanner, "CELL_TYPES");
    }
    return false;
}

bool vtk_unstructured_read(struct vtk_scanner *scanner) {
    struct reader *reader = scanner->reader;
    struct vtk_grid grid = {.cells = {.section = "CELLS", .noun = "cell", .may_hold_counts = true},
                            .pieces = array_create(1, sizeof *grid.pieces),
                            .piece_count = 1};
    if (!grid.pieces)
        return error_out_of_memory(reader->err);
    bool is_read = read_geometry(scanner, &grid) &&
                   vtk_read_attributes(scanner, builder_point_count(reader->builder),
                                       grid.cells.count, grid.pieces) &&
                   (grid.has_surface || vtk_allow_no_surface(reader, grid.cells.count > 0)) &&
                   vtk_grid_end_piece(reader, &grid) && vtk_add_surface(reader, &grid);
    vtk_grid_free(&grid);
    return is_read;
}
