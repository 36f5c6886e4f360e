#include "geometry/import/vtk/xml/cells.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/vtk/xml/array.h"

/* List i is made of the items from ends[i - 1], or 0, up to ends[i]. */
struct lists {
    struct xml_array ends, items;
};

/* The arrays of one element such as Polys or Cells. */
struct section {
    struct xml_cells *cells;
    struct reader *reader;
    const struct xml_element *element;
    uint32_t first_point;
    size_t first_cell, point_count; /* of the piece */
    struct lists points;
    struct xml_array types;
    /* Of polyhedra. Before VTK 9.4 each has a list of numbers, as in a legacy file. Since then it
     * has a list of faces, and each of those a list of points. */
    struct lists polyhedra, faces;
    size_t polyhedron_end;
};

static bool is_index(double value, size_t count) {
    return value >= 0 && value < (double)count && value == floor(value);
}

static size_t end_of(const struct lists *lists, size_t list) {
    return (size_t)xml_array_item(&lists->ends, list);
}

static size_t start_of(const struct lists *lists, size_t list) {
    return list > 0 ? end_of(lists, list - 1) : 0;
}

/* With `has_gaps`, a list that is not there ends at -1. */
static bool read_lists(const struct xml_file *file, const struct xml_element *parent,
                       const char *ends_name, const char *items_name, size_t count, bool has_gaps,
                       struct lists *lists) {
    if (!xml_array_read_named(file, parent, ends_name, count, &lists->ends))
        return false;
    double last = 0;
    for (size_t index = 0; index < lists->ends.count; index++) {
        double end = xml_array_item(&lists->ends, index);
        if (has_gaps && end == -1)
            continue;
        if (!is_index(end, (size_t)1 << 53) || end < last)
            return READER_FAIL(file->reader,
                               "number %zu of '%s' is %.15g, but they must rise from 0", index,
                               ends_name, end);
        last = end;
    }
    return xml_array_read_named(file, parent, items_name, (size_t)last, &lists->items);
}

static bool add_number(struct section *section, size_t number) {
    struct xml_cells *cells = section->cells;
    if (!ARRAY_RESERVE(cells->grid.cells.points, cells->point_capacity, cells->point_count + 1))
        return error_out_of_memory(section->reader->err);
    cells->grid.cells.points[cells->point_count++] = (uint32_t)number;
    return true;
}

static size_t own_number(const struct section *section) {
    return section->cells->grid.cells.count - section->first_cell;
}

static bool add_points(struct section *section, const struct xml_array *items, size_t start,
                       size_t end) {
    for (size_t index = start; index < end; index++) {
        double point = xml_array_item(items, index);
        if (!is_index(point, section->point_count))
            return READER_FAIL(section->reader,
                               "cell %zu uses point %.15g, but the piece has only %zu points, "
                               "counted from 0",
                               own_number(section), point, section->point_count);
        if (!add_number(section, section->first_point + (size_t)point))
            return false;
    }
    return true;
}

static bool fail_at_faces(struct section *section) {
    return READER_FAIL(section->reader, "cell %zu is a polyhedron, but has no right list of faces",
                       own_number(section));
}

static bool add_counted_faces(struct section *section, size_t place, size_t end) {
    const struct xml_array *numbers = &section->polyhedra.items;
    double face_count = xml_array_item(numbers, place++);
    if (!is_index(face_count, end - place + 1))
        return fail_at_faces(section);
    if (!add_number(section, (size_t)face_count))
        return false;
    while (place < end) {
        double count = xml_array_item(numbers, place++);
        if (!is_index(count, end - place + 1))
            return fail_at_faces(section);
        if (!add_number(section, (size_t)count) ||
            !add_points(section, numbers, place, place + (size_t)count))
            return false;
        place += (size_t)count;
    }
    return true;
}

/* A face lies between two cells at most, so no more can use it. */
static bool add_shared_faces(struct section *section, size_t start, size_t end,
                             size_t *corners_left) {
    const struct lists *faces = &section->faces;
    if (!add_number(section, end - start))
        return false;
    for (size_t index = start; index < end; index++) {
        double face = xml_array_item(&section->polyhedra.items, index);
        if (!is_index(face, faces->ends.count))
            return fail_at_faces(section);
        size_t first = start_of(faces, (size_t)face), count = end_of(faces, (size_t)face) - first;
        if (count > *corners_left)
            return fail_at_faces(section);
        *corners_left -= count;
        if (!add_number(section, count) ||
            !add_points(section, &faces->items, first, first + count))
            return false;
    }
    return true;
}

static bool add_polyhedron(struct section *section, size_t cell, size_t *corners_left) {
    const struct xml_array *ends = &section->polyhedra.ends;
    size_t start = section->polyhedron_end;
    if (cell >= ends->count || xml_array_item(ends, cell) <= (double)start)
        return fail_at_faces(section);
    size_t end = end_of(&section->polyhedra, cell);
    return section->faces.ends.count > 0 ? add_shared_faces(section, start, end, corners_left)
                                         : add_counted_faces(section, start, end);
}

static bool end_cell(struct section *section, double type) {
    struct xml_cells *cells = section->cells;
    struct vtk_grid *grid = &cells->grid;
    size_t cell = grid->cells.count;
    if (!ARRAY_RESERVE(grid->cells.offsets, cells->offset_capacity, cell + 2) ||
        !ARRAY_RESERVE(grid->types, cells->type_capacity, cell + 1))
        return error_out_of_memory(section->reader->err);
    grid->cells.offsets[0] = 0;
    grid->cells.offsets[++grid->cells.count] = cells->point_count;
    return vtk_grid_set_type(section->reader, grid, cell, type);
}

static bool add_cells(struct section *section, double only_type) {
    const struct lists *points = &section->points, *polyhedra = &section->polyhedra;
    size_t corners_left = 2 * section->faces.items.count;
    section->reader->text.place.line = xml_find_array(section->element, "connectivity")->line;
    for (size_t cell = 0; cell < points->ends.count; cell++) {
        double type = section->types.count > 0 ? xml_array_item(&section->types, cell) : only_type;
        if (!(type == VTK_POLYHEDRON ? add_polyhedron(section, cell, &corners_left)
                                     : add_points(section, &points->items, start_of(points, cell),
                                                  end_of(points, cell))) ||
            !end_cell(section, type))
            return false;
        if (cell < polyhedra->ends.count && xml_array_item(&polyhedra->ends, cell) >= 0)
            section->polyhedron_end = end_of(polyhedra, cell);
    }
    return true;
}

static bool read_types(const struct xml_file *file, struct section *section, size_t count) {
    const struct xml_element *element = section->element;
    if (!xml_array_read_named(file, element, "types", count, &section->types))
        return false;
    if (xml_find_array(element, "polyhedron_offsets"))
        return read_lists(file, element, "polyhedron_offsets", "polyhedron_to_faces", count, false,
                          &section->polyhedra) &&
               read_lists(file, element, "face_offsets", "face_connectivity", XML_ANY_COUNT, false,
                          &section->faces);
    return !xml_find_array(element, "faceoffsets") ||
           read_lists(file, element, "faceoffsets", "faces", count, true, &section->polyhedra);
}

struct section_kind {
    const char *name, *count_name;
    uint8_t type; /* VTK_EMPTY_CELL if an array gives them */
};

/* `section` is what the sections of the piece have in common. */
static bool read_section(const struct xml_file *file, const struct xml_element *piece,
                         struct section_kind kind, struct section section) {
    size_t count = 0;
    if (!xml_count(file->reader, piece, kind.count_name, &count))
        return false;
    if (count == 0)
        return true;
    if (!(section.element = xml_child(piece, kind.name)))
        return XML_FAIL(file->reader, piece, "%s is %zu, but the piece has no <%s>",
                        kind.count_name, count, kind.name);
    bool is_read = read_lists(file, section.element, "offsets", "connectivity", count, false,
                              &section.points) &&
                   (kind.type != VTK_EMPTY_CELL || read_types(file, &section, count)) &&
                   add_cells(&section, kind.type);
    struct lists *all[] = {&section.points, &section.polyhedra, &section.faces};
    for (size_t index = 0; index < ARRAY_COUNT(all); index++) {
        free(all[index]->ends.bytes);
        free(all[index]->items.bytes);
    }
    free(section.types.bytes);
    return is_read;
}

static bool read_points(const struct xml_file *file, const struct xml_element *piece,
                        size_t *count) {
    double(*points)[3] = NULL;
    bool is_read = xml_count(file->reader, piece, "NumberOfPoints", count) &&
                   xml_read_points(file, piece, *count, &points);
    for (size_t index = 0; is_read && index < *count; index++)
        is_read = builder_add_point(file->reader->builder, points[index]);
    free(points);
    return is_read;
}

bool xml_cells_read_piece(struct xml_cells *cells, const struct xml_file *file,
                          const struct xml_element *piece, bool is_polydata) {
    /* Cells are numbered in this order, wherever their sections stand in the file. */
    static const struct section_kind kinds[] = {{"Verts", "NumberOfVerts", VTK_POLY_VERTEX},
                                                {"Lines", "NumberOfLines", VTK_POLY_LINE},
                                                {"Polys", "NumberOfPolys", VTK_POLYGON},
                                                {"Strips", "NumberOfStrips", VTK_TRIANGLE_STRIP},
                                                {"Cells", "NumberOfCells", VTK_EMPTY_CELL}};
    struct reader *reader = file->reader;
    struct vtk_grid *grid = &cells->grid;
    if (!ARRAY_RESERVE(grid->pieces, cells->piece_capacity, grid->piece_count + 1))
        return error_out_of_memory(reader->err);
    struct section section = {cells, reader, .first_point = builder_point_count(reader->builder),
                              .first_cell = grid->cells.count};
    struct vtk_attributes *attributes = &grid->pieces[grid->piece_count++];
    *attributes = (struct vtk_attributes){.first_point = section.first_point,
                                          .first_cell = section.first_cell,
                                          .plain_material = cells->plain_material};
    if (!read_points(file, piece, &section.point_count))
        return false;
    for (size_t index = 0; index < ARRAY_COUNT(kinds); index++)
        if (is_polydata == (kinds[index].type != VTK_EMPTY_CELL) &&
            !read_section(file, piece, kinds[index], section))
            return false;
    return xml_read_attributes(file, piece, section.point_count, own_number(&section),
                               attributes) &&
           vtk_grid_end_piece(reader, grid);
}
