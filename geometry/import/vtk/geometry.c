#include "geometry/import/vtk/geometry.h"

#include <stdlib.h>

#include "geometry/base/array.h"

bool vtk_read_points(struct vtk_scanner *scanner) {
    struct reader *reader = scanner->reader;
    struct vtk_array array = {.section = "POINTS", .component_count = 3};
    if (builder_point_count(reader->builder) > 0)
        return READER_FAIL(reader, "POINTS is given twice");
    if (!vtk_read_count(scanner, array.section, &array.tuple_count) ||
        !vtk_read_type(scanner, array.section, &array.type) || !vtk_array_begin(scanner, &array))
        return false;
    for (size_t index = 0; index < array.tuple_count; index++) {
        double point[3];
        if (!vtk_array_read(scanner, &array, point, 3))
            return false;
        if (!isfinite(point[0]) || !isfinite(point[1]) || !isfinite(point[2]))
            return READER_FAIL(reader, "point %zu has a coordinate that is not finite", index);
        if (!builder_add_point(reader->builder, point))
            return false;
    }
    return vtk_array_end(scanner, &array);
}

static bool is_whole_between(double value, size_t lowest, size_t highest) {
    return value >= (double)lowest && value <= (double)highest && value == (double)(size_t)value;
}

bool vtk_fail_at_point(struct reader *reader, const struct vtk_cells *cells, size_t cell,
                       double point) {
    uint32_t count = builder_point_count(reader->builder);
    return READER_FAIL(reader, "%s %zu uses point %.15g, but there are only %u points (0..%u)",
                       cells->noun, cell, point, count, count - 1);
}

static bool read_cell_points(struct vtk_scanner *scanner, struct vtk_array *array,
                             struct vtk_cells *cells, size_t cell) {
    uint32_t point_count = builder_point_count(scanner->reader->builder);
    for (size_t index = cells->offsets[cell]; index < cells->offsets[cell + 1]; index++) {
        double point = 0;
        if (!vtk_array_read(scanner, array, &point, 1))
            return false;
        if (point_count == 0)
            return READER_FAIL(scanner->reader, "%s comes before any POINTS", cells->section);
        if (!is_whole_between(point, 0, cells->may_hold_counts ? UINT32_MAX : point_count - 1))
            return vtk_fail_at_point(scanner->reader, cells, cell, point);
        if (point >= point_count && cells->first_doubt.line == 0) {
            cells->first_doubt.cell = cell;
            cells->first_doubt.line = scanner->reader->text.place.line;
        }
        cells->points[index] = (uint32_t)point;
    }
    return true;
}

/* Before version 5: each cell is its number of points, and then those. */
static bool read_counted_cells(struct vtk_scanner *scanner, struct vtk_cells *cells, size_t size) {
    struct vtk_array array = {cells->section, {VTK_SIGNED, 4}, size, 1, 0, NULL};
    if (!vtk_array_begin(scanner, &array))
        return false;
    for (size_t cell = 0; cell < cells->count; cell++) {
        double length = 0;
        if (!vtk_array_read(scanner, &array, &length, 1))
            return false;
        if (array.read_count > size || !is_whole_between(length, 0, size - array.read_count))
            return READER_FAIL(scanner->reader,
                               "%s %zu has %.15g points, which does not fit the size of %s, %zu",
                               cells->noun, cell, length, cells->section, size);
        cells->offsets[cell + 1] = cells->offsets[cell] + (size_t)length;
        if (!read_cell_points(scanner, &array, cells, cell))
            return false;
    }
    if (array.read_count != size)
        return READER_FAIL(scanner->reader,
                           "%s gives a size of %zu, but its cells hold %zu numbers", cells->section,
                           size, array.read_count);
    return vtk_array_end(scanner, &array);
}

static bool read_offsets(struct vtk_scanner *scanner, struct vtk_cells *cells, size_t size) {
    struct vtk_array array = {"OFFSETS", .tuple_count = cells->count, .component_count = 1};
    if (!vtk_read_type(scanner, array.section, &array.type) || !vtk_array_begin(scanner, &array))
        return false;
    size_t previous = 0;
    for (size_t index = 0; index < array.tuple_count; index++) {
        double offset = 0;
        if (!vtk_array_read(scanner, &array, &offset, 1))
            return false;
        if (!is_whole_between(offset, previous, index == 0 ? 0 : size))
            return READER_FAIL(scanner->reader,
                               "offset %zu is %.15g, but OFFSETS must rise from 0 to %zu", index,
                               offset, size);
        cells->offsets[index] = previous = (size_t)offset;
    }
    if (previous != size)
        return READER_FAIL(scanner->reader, "OFFSETS ends at %zu, but %s gives a size of %zu",
                           previous, cells->section, size);
    /* The count in the header is that of the offsets, which is one more. */
    cells->count -= cells->count > 0;
    return vtk_array_end(scanner, &array);
}

static bool read_connectivity(struct vtk_scanner *scanner, struct vtk_cells *cells, size_t size) {
    struct vtk_array array = {"CONNECTIVITY", .tuple_count = size, .component_count = 1};
    if (!vtk_expect_keyword(scanner, array.section) ||
        !vtk_read_type(scanner, array.section, &array.type) || !vtk_array_begin(scanner, &array))
        return false;
    for (size_t cell = 0; cell < cells->count; cell++)
        if (!read_cell_points(scanner, &array, cells, cell))
            return false;
    return vtk_array_end(scanner, &array);
}

bool vtk_read_cells(struct vtk_scanner *scanner, struct vtk_cells *cells) {
    if (cells->offsets)
        return READER_FAIL(scanner->reader, "%s is given twice", cells->section);
    size_t size = 0;
    if (!vtk_read_count(scanner, cells->section, &cells->count) ||
        !vtk_read_count(scanner, cells->section, &size))
        return false;
    cells->offsets = array_create(cells->count + 1, sizeof *cells->offsets);
    cells->points = array_create(size, sizeof *cells->points);
    if (!cells->offsets || !cells->points)
        return error_out_of_memory(scanner->reader->err);
    if (vtk_take_keyword(scanner, "OFFSETS"))
        return read_offsets(scanner, cells, size) && read_connectivity(scanner, cells, size);
    return read_counted_cells(scanner, cells, size);
}

void vtk_free_cells(struct vtk_cells *cells) {
    free(cells->offsets);
    free(cells->points);
}
