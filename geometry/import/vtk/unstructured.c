#include "geometry/import/vtk/unstructured.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/vtk/shapes.h"
#include "geometry/import/vtk/surface.h"

struct grid {
    struct vtk_cells cells;
    uint8_t *types;
    bool has_surface, is_straightened;
    struct vtk_attributes attributes;
};

static bool check_points(struct reader *reader, const struct vtk_cells *cells, size_t cell,
                         size_t begin, size_t end) {
    uint32_t count = builder_point_count(reader->builder);
    for (size_t index = begin; index < end; index++)
        if (cells->points[index] >= count) {
            reader->text.place.line = cell == cells->first_doubt.cell ? cells->first_doubt.line : 0;
            return vtk_fail_at_point(reader, cells, cell, cells->points[index]);
        }
    return true;
}

static bool check_polyhedron(struct reader *reader, const struct vtk_cells *cells, size_t cell) {
    size_t place = cells->offsets[cell], end = cells->offsets[cell + 1];
    size_t faces_left = place < end ? cells->points[place++] : 1;
    for (; faces_left > 0 && place < end && cells->points[place] < end - place; faces_left--) {
        size_t next = place + 1 + cells->points[place];
        if (!check_points(reader, cells, cell, place + 1, next))
            return false;
        place = next;
    }
    return (faces_left == 0 && place == end) ||
           READER_FAIL(reader, "cell %zu is a polyhedron, but its numbers are not a list of faces",
                       cell);
}

static bool check_cell(struct reader *reader, struct grid *grid, size_t cell, double type) {
    bool is_byte = type >= 0 && type <= UINT8_MAX && type == floor(type);
    grid->types[cell] = is_byte ? (uint8_t)type : UINT8_MAX;
    const struct vtk_shape *shape = vtk_shape_of(grid->types[cell]);
    if (shape->form == FORM_UNKNOWN)
        return READER_FAIL(reader,
                           "cell %zu has the type %g, which is not read; convert the file "
                           "in ParaView with the Extract Surface filter",
                           cell, type);
    grid->has_surface |= shape->form != FORM_THIN;
    if (shape->form == FORM_POLYHEDRON)
        return check_polyhedron(reader, &grid->cells, cell);
    size_t begin = grid->cells.offsets[cell], count = grid->cells.offsets[cell + 1] - begin;
    size_t needed = (size_t)shape->corner_count + shape->middle_count;
    bool is_linear = shape->faces && shape->middle_count == 0 && !shape->is_straightened;
    if (count < needed || (is_linear && count > needed))
        return READER_FAIL(reader, "cell %zu has %zu points, but its type, %g, needs %zu", cell,
                           count, type, needed);
    grid->is_straightened |= shape->is_straightened && count > needed;
    return check_points(reader, &grid->cells, cell, begin, begin + count);
}

static bool read_types(struct vtk_scanner *scanner, struct grid *grid) {
    struct reader *reader = scanner->reader;
    struct vtk_array array = {"CELL_TYPES", {VTK_SIGNED, 4}, 0, 1, 0};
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
        if (!vtk_array_read(scanner, &array, &type, 1) || !check_cell(reader, grid, cell, type))
            return false;
    }
    return vtk_array_end(scanner, &array);
}

/* Stops before the first word that is not a section of the geometry. */
static bool read_geometry(struct vtk_scanner *scanner, struct grid *grid) {
    for (bool is_read = true; is_read;) {
        if (vtk_take_keyword(scanner, "POINTS"))
            is_read = vtk_read_points(scanner);
        else if (vtk_take_keyword(scanner, "CELLS"))
            is_read = vtk_read_cells(scanner, &grid->cells);
        else if (vtk_take_keyword(scanner, "CELL_TYPES"))
            is_read = read_types(scanner, grid);
        else if (vtk_take_keyword(scanner, "FIELD"))
            is_read = vtk_skip_field(scanner);
        else
            return grid->types || grid->cells.count == 0 ||
                   vtk_expect_keyword(scanner, "CELL_TYPES");
    }
    return false;
}

static bool add_surface(struct reader *reader, const struct grid *grid) {
    if (!grid->has_surface)
        return READER_FAIL(reader, "the file has no surface cells%s",
                           grid->cells.count > 0 ? ", only vertices and lines" : "");
    if (grid->is_straightened)
        messages_add(reader->messages, MESSAGE_NOTE, reader->text.place,
                     "Lagrange and Bezier cells are drawn straight between their corners");
    return vtk_add_surface(reader, &grid->cells, grid->types, &grid->attributes);
}

bool vtk_unstructured_read(struct vtk_scanner *scanner) {
    struct reader *reader = scanner->reader;
    struct grid grid = {.cells = {.section = "CELLS", .noun = "cell", .may_hold_counts = true}};
    bool is_read = read_geometry(scanner, &grid) &&
                   vtk_read_attributes(scanner, builder_point_count(reader->builder),
                                       grid.cells.count, &grid.attributes) &&
                   add_surface(reader, &grid);
    vtk_free_cells(&grid.cells);
    free(grid.types);
    vtk_free_attributes(&grid.attributes);
    return is_read;
}
