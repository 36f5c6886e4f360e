#include "geometry/import/vtk/grid.h"

#include <stdlib.h>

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

bool vtk_grid_set_type(struct reader *reader, struct vtk_grid *grid, size_t cell, double type) {
    size_t own_number = cell - grid->pieces[grid->piece_count - 1].first_cell;
    bool is_byte = type >= 0 && type <= UINT8_MAX && type == floor(type);
    grid->types[cell] = is_byte ? (uint8_t)type : UINT8_MAX;
    const struct vtk_shape *shape = vtk_shape_of(grid->types[cell]);
    if (shape->form == FORM_UNKNOWN)
        return READER_FAIL(reader,
                           "cell %zu has the type %g, which is not read; convert the file "
                           "in ParaView with the Extract Surface filter",
                           own_number, type);
    grid->has_surface |= shape->form != FORM_THIN;
    if (shape->form == FORM_POLYHEDRON)
        return check_polyhedron(reader, &grid->cells, cell);
    size_t begin = grid->cells.offsets[cell], count = grid->cells.offsets[cell + 1] - begin;
    size_t needed = (size_t)shape->corner_count + shape->middle_count;
    bool is_linear = shape->faces && shape->middle_count == 0 && !shape->is_straightened;
    if (count < needed || (is_linear && count > needed))
        return READER_FAIL(reader, "cell %zu has %zu points, but its type, %g, needs %zu",
                           own_number, count, type, needed);
    grid->is_straightened |= shape->is_straightened && count > needed;
    return check_points(reader, &grid->cells, cell, begin, begin + count);
}

bool vtk_grid_end_piece(struct reader *reader, struct vtk_grid *grid) {
    const struct vtk_attributes *piece = &grid->pieces[grid->piece_count - 1];
    for (size_t cell = piece->first_cell; piece->cells.ghosts && cell < grid->cells.count; cell++)
        if (piece->cells.ghosts[cell - piece->first_cell] &
            (GHOST_DUPLICATE_CELL | GHOST_HIDDEN_CELL))
            grid->types[cell] = VTK_EMPTY_CELL;
    return grid->cells.count > piece->first_cell || vtk_add_loose_points(reader, piece);
}

void vtk_grid_free(struct vtk_grid *grid) {
    vtk_free_cells(&grid->cells);
    free(grid->types);
    for (size_t index = 0; index < grid->piece_count; index++)
        vtk_free_attributes(&grid->pieces[index]);
    free(grid->pieces);
}
