#include "geometry/import/vtk/structured.h"

#include "geometry/base/array.h"
#include "geometry/import/vtk/attributes.h"
#include "geometry/import/vtk/geometry.h"
#include "geometry/import/vtk/lattice.h"

static const char *const coordinate_sections[3] = {"X_COORDINATES", "Y_COORDINATES",
                                                   "Z_COORDINATES"};

/* These are text even in a binary file. */
static bool read_numbers(struct vtk_scanner *scanner, const char *section, double *numbers,
                         size_t count) {
    for (size_t index = 0; index < count; index++) {
        struct span word;
        if (!vtk_expect_word(scanner, section, &word) ||
            !reader_number(scanner->reader, word, &numbers[index]))
            return false;
        if (isnan(numbers[index]))
            return READER_FAIL(scanner->reader, "%s has a number that is not finite", section);
    }
    return true;
}

static bool read_dimensions(struct vtk_scanner *scanner, struct vtk_lattice *lattice) {
    double sizes[3];
    return read_numbers(scanner, "DIMENSIONS", sizes, 3) && vtk_lattice_set_sizes(lattice, sizes);
}

static bool read_extent(struct vtk_scanner *scanner, struct vtk_lattice *lattice) {
    double ends[6];
    return read_numbers(scanner, "EXTENT", ends, 6) && vtk_lattice_set_extent(lattice, ends);
}

static bool read_coordinates(struct vtk_scanner *scanner, struct vtk_lattice *lattice, int axis,
                             size_t *count) {
    struct vtk_array array = {.section = coordinate_sections[axis], .component_count = 1};
    if (lattice->coordinates[axis])
        return READER_FAIL(scanner->reader, "%s is given twice", array.section);
    if (!vtk_read_count(scanner, array.section, &array.tuple_count) ||
        !vtk_read_type(scanner, array.section, &array.type) || !vtk_array_begin(scanner, &array))
        return false;
    *count = array.tuple_count;
    lattice->coordinates[axis] = array_create(array.tuple_count, sizeof(double));
    if (!lattice->coordinates[axis])
        return error_out_of_memory(scanner->reader->err);
    for (size_t index = 0; index < array.tuple_count; index++) {
        if (!vtk_array_read(scanner, &array, &lattice->coordinates[axis][index], 1))
            return false;
        if (!isfinite(lattice->coordinates[axis][index]))
            return READER_FAIL(scanner->reader, "%s has a number that is not finite",
                               array.section);
    }
    return vtk_array_end(scanner, &array);
}

static bool take_coordinate_keyword(struct vtk_scanner *scanner, int *axis) {
    for (*axis = 0; *axis < 3; ++*axis)
        if (vtk_take_keyword(scanner, coordinate_sections[*axis]))
            return true;
    return false;
}

/* Stops before the first word that is not a section of the geometry. */
static bool read_geometry(struct vtk_scanner *scanner, struct vtk_lattice *lattice,
                          size_t coordinate_counts[3]) {
    bool is_even = lattice->kind == LATTICE_EVEN;
    int axis = 0;
    for (bool is_read = true; is_read;) {
        if (vtk_take_keyword(scanner, "DIMENSIONS"))
            is_read = read_dimensions(scanner, lattice);
        else if (vtk_take_keyword(scanner, "EXTENT"))
            is_read = read_extent(scanner, lattice);
        else if (vtk_take_keyword(scanner, "FIELD"))
            is_read = vtk_read_field(scanner, NULL);
        else if (lattice->kind == LATTICE_CURVED && vtk_take_keyword(scanner, "POINTS"))
            is_read = vtk_read_points(scanner);
        else if (lattice->kind == LATTICE_RECTILINEAR && take_coordinate_keyword(scanner, &axis))
            is_read = read_coordinates(scanner, lattice, axis, &coordinate_counts[axis]);
        else if (is_even && vtk_take_keyword(scanner, "ORIGIN"))
            is_read = read_numbers(scanner, "ORIGIN", lattice->origin, 3);
        else if (is_even && (vtk_take_keyword(scanner, "SPACING") ||
                             vtk_take_keyword(scanner, "ASPECT_RATIO")))
            is_read = read_numbers(scanner, "SPACING", lattice->spacing, 3);
        else if (is_even && vtk_take_keyword(scanner, "DIRECTION"))
            is_read = read_numbers(scanner, "DIRECTION", lattice->direction[0], 3) &&
                      read_numbers(scanner, "DIRECTION", lattice->direction[1], 3) &&
                      read_numbers(scanner, "DIRECTION", lattice->direction[2], 3);
        else
            return lattice->sizes[0] > 0 || vtk_expect_keyword(scanner, "DIMENSIONS");
    }
    return false;
}

static bool check_counts(const struct vtk_lattice *lattice, const size_t coordinate_counts[3]) {
    struct reader *reader = lattice->reader;
    uint32_t given = builder_point_count(reader->builder);
    if (lattice->kind == LATTICE_CURVED && given != vtk_lattice_point_count(lattice))
        return READER_FAIL(reader, "DIMENSIONS makes %zu points, but POINTS has %u",
                           vtk_lattice_point_count(lattice), given);
    for (int axis = 0; lattice->kind == LATTICE_RECTILINEAR && axis < 3; axis++)
        if (coordinate_counts[axis] != lattice->sizes[axis])
            return READER_FAIL(reader, "DIMENSIONS has %zu points along %c, but %s has %zu",
                               lattice->sizes[axis], 'X' + axis, coordinate_sections[axis],
                               coordinate_counts[axis]);
    return vtk_lattice_has_surface(lattice) ||
           READER_FAIL(reader, "the grid has no surface: it is only a line of points");
}

static bool read_lattice(struct vtk_scanner *scanner, enum lattice_kind kind) {
    struct vtk_lattice lattice = vtk_lattice_default(scanner->reader, kind);
    size_t coordinate_counts[3] = {0};
    bool is_read = read_geometry(scanner, &lattice, coordinate_counts) &&
                   check_counts(&lattice, coordinate_counts) &&
                   vtk_read_attributes(scanner, vtk_lattice_point_count(&lattice),
                                       vtk_lattice_cell_count(&lattice), &lattice.attributes) &&
                   vtk_lattice_add_surface(&lattice);
    vtk_lattice_free(&lattice);
    return is_read;
}

bool vtk_structured_grid_read(struct vtk_scanner *scanner) {
    return read_lattice(scanner, LATTICE_CURVED);
}

bool vtk_rectilinear_grid_read(struct vtk_scanner *scanner) {
    return read_lattice(scanner, LATTICE_RECTILINEAR);
}

bool vtk_structured_points_read(struct vtk_scanner *scanner) {
    return read_lattice(scanner, LATTICE_EVEN);
}
