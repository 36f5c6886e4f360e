#include "geometry/import/vtk/structured.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/vtk/attributes.h"
#include "geometry/import/vtk/geometry.h"
#include "geometry/mesh/outline.h"

#define WIDEST_SEAM 1e-3 /* as a share of a cell; far above the rounding of six digits */

enum lattice_kind { LATTICE_CURVED, LATTICE_RECTILINEAR, LATTICE_EVEN };

struct lattice {
    struct reader *reader;
    enum lattice_kind kind;
    size_t sizes[3]; /* in points; zero until given */
    double *coordinates[3];
    size_t coordinate_counts[3];
    double first_index[3], origin[3], spacing[3], direction[3][3];
    struct vtk_attributes attributes;
};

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

static bool set_sizes(struct lattice *lattice, const double sizes[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (sizes[axis] < 1 || sizes[axis] != floor(sizes[axis]))
            return READER_FAIL(lattice->reader, "the grid has %g points along %c", sizes[axis],
                               'X' + axis);
    if (sizes[0] * sizes[1] * sizes[2] > UINT32_MAX)
        return READER_FAIL(lattice->reader, "the grid is over the limit of %u points", UINT32_MAX);
    for (int axis = 0; axis < 3; axis++)
        lattice->sizes[axis] = (size_t)sizes[axis];
    return true;
}

static bool read_dimensions(struct vtk_scanner *scanner, struct lattice *lattice) {
    double sizes[3];
    return read_numbers(scanner, "DIMENSIONS", sizes, 3) && set_sizes(lattice, sizes);
}

static bool read_extent(struct vtk_scanner *scanner, struct lattice *lattice) {
    double ends[6], sizes[3];
    if (!read_numbers(scanner, "EXTENT", ends, 6))
        return false;
    for (size_t axis = 0; axis < 3; axis++) {
        lattice->first_index[axis] = ends[2 * axis];
        sizes[axis] = ends[2 * axis + 1] - ends[2 * axis] + 1;
    }
    return set_sizes(lattice, sizes);
}

static bool read_coordinates(struct vtk_scanner *scanner, struct lattice *lattice, int axis) {
    struct vtk_array array = {.section = coordinate_sections[axis], .component_count = 1};
    if (lattice->coordinates[axis])
        return READER_FAIL(scanner->reader, "%s is given twice", array.section);
    if (!vtk_read_count(scanner, array.section, &array.tuple_count) ||
        !vtk_read_type(scanner, array.section, &array.type) || !vtk_array_begin(scanner, &array))
        return false;
    lattice->coordinate_counts[axis] = array.tuple_count;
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
static bool read_geometry(struct vtk_scanner *scanner, struct lattice *lattice) {
    bool is_even = lattice->kind == LATTICE_EVEN;
    int axis = 0;
    for (bool is_read = true; is_read;) {
        if (vtk_take_keyword(scanner, "DIMENSIONS"))
            is_read = read_dimensions(scanner, lattice);
        else if (vtk_take_keyword(scanner, "EXTENT"))
            is_read = read_extent(scanner, lattice);
        else if (vtk_take_keyword(scanner, "FIELD"))
            is_read = vtk_skip_field(scanner);
        else if (lattice->kind == LATTICE_CURVED && vtk_take_keyword(scanner, "POINTS"))
            is_read = vtk_read_points(scanner);
        else if (lattice->kind == LATTICE_RECTILINEAR && take_coordinate_keyword(scanner, &axis))
            is_read = read_coordinates(scanner, lattice, axis);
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

static size_t point_count(const struct lattice *lattice) {
    return lattice->sizes[0] * lattice->sizes[1] * lattice->sizes[2];
}

/* A flat grid has one layer of cells. */
static size_t cells_along(const struct lattice *lattice, int axis) {
    return lattice->sizes[axis] > 1 ? lattice->sizes[axis] - 1 : 1;
}

static bool check_counts(const struct lattice *lattice) {
    struct reader *reader = lattice->reader;
    uint32_t given = builder_point_count(reader->builder);
    if (lattice->kind == LATTICE_CURVED && given != point_count(lattice))
        return READER_FAIL(reader, "DIMENSIONS makes %zu points, but POINTS has %u",
                           point_count(lattice), given);
    for (int axis = 0; lattice->kind == LATTICE_RECTILINEAR && axis < 3; axis++)
        if (lattice->coordinate_counts[axis] != lattice->sizes[axis])
            return READER_FAIL(reader, "DIMENSIONS has %zu points along %c, but %s has %zu",
                               lattice->sizes[axis], 'X' + axis, coordinate_sections[axis],
                               lattice->coordinate_counts[axis]);
    return (lattice->sizes[0] > 1) + (lattice->sizes[1] > 1) + (lattice->sizes[2] > 1) >= 2 ||
           READER_FAIL(reader, "the grid has no surface: it is only a line of points");
}

static uint32_t point_number(const struct lattice *lattice, const size_t place[3]) {
    return (uint32_t)(place[0] + lattice->sizes[0] * (place[1] + lattice->sizes[1] * place[2]));
}

static void locate(const struct lattice *lattice, const size_t place[3], double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (lattice->kind == LATTICE_CURVED)
            point[axis] =
                builder_point(lattice->reader->builder, point_number(lattice, place))[axis];
        else if (lattice->kind == LATTICE_RECTILINEAR)
            point[axis] = lattice->coordinates[axis][place[axis]];
        else
            point[axis] = lattice->origin[axis];
        for (int step = 0; lattice->kind == LATTICE_EVEN && step < 3; step++)
            point[axis] += lattice->direction[axis][step] * lattice->spacing[step] *
                           (lattice->first_index[step] + (double)place[step]);
    }
}

/* Judged by the middle cell, since those at the rim are the likeliest to be collapsed. */
static bool is_left_handed(const struct lattice *lattice) {
    double corners[4][3], area[3], volume = 0;
    for (int corner = 0; corner < 4; corner++) {
        size_t place[3];
        for (int axis = 0; axis < 3; axis++)
            place[axis] =
                cells_along(lattice, axis) / 2 + (corner == axis + 1 && lattice->sizes[axis] > 1);
        locate(lattice, place, corners[corner]);
    }
    outline_area_vector(corners[0], corners[1], corners[2], area);
    for (int axis = 0; axis < 3; axis++)
        volume += area[axis] * (corners[3][axis] - corners[0][axis]);
    return volume < 0;
}

/* One of the six sides. Its quadrilaterals span `steps` cells along the next two axes. */
struct side {
    int axis;
    size_t layer, steps[2];
    bool is_reversed;
};

static bool add_quadrilateral(struct lattice *lattice, const struct side *side, size_t first,
                              size_t second) {
    struct builder *builder = lattice->reader->builder;
    int axes[2] = {(side->axis + 1) % 3, (side->axis + 2) % 3};
    uint32_t numbers[4], placed[4];
    size_t place[3];
    place[side->axis] = side->layer;
    for (int corner = 0; corner < 4; corner++) {
        bool moves[2] = {corner == 1 || corner == 2, corner >= 2};
        place[axes[0]] = first + (moves[side->is_reversed] ? side->steps[0] : 0);
        place[axes[1]] = second + (moves[!side->is_reversed] ? side->steps[1] : 0);
        placed[corner] = numbers[corner] = point_number(lattice, place);
        if (lattice->kind == LATTICE_CURVED)
            continue;
        double point[3];
        locate(lattice, place, point);
        if (!isfinite(point[0] + point[1] + point[2]))
            return READER_FAIL(lattice->reader, "the grid has a coordinate that is not finite");
        if (!builder_share_point(builder, point, &placed[corner]))
            return false;
    }
    place[side->axis] -= side->layer > 0;
    place[axes[0]] = first;
    place[axes[1]] = second;
    size_t cell =
        place[0] + cells_along(lattice, 0) * (place[1] + cells_along(lattice, 1) * place[2]);
    return vtk_add_placed_face(builder, &lattice->attributes, cell, numbers, placed, 4);
}

/* A grid that closes on itself, as around a pipe, has two sides in one place, inside it. */
static bool is_closed(const struct lattice *lattice, int axis) {
    if (lattice->kind != LATTICE_CURVED || lattice->sizes[axis] < 3)
        return false;
    int first = (axis + 1) % 3, second = (axis + 2) % 3;
    size_t place[3];
    for (place[second] = 0; place[second] < lattice->sizes[second]; place[second]++)
        for (place[first] = 0; place[first] < lattice->sizes[first]; place[first]++) {
            double layers[3][3], gap = 0, step = 0;
            for (size_t layer = 0; layer < 3; layer++) {
                place[axis] = layer < 2 ? layer : lattice->sizes[axis] - 1;
                locate(lattice, place, layers[layer]);
            }
            for (int along = 0; along < 3; along++) {
                step += fabs(layers[1][along] - layers[0][along]);
                gap += fabs(layers[2][along] - layers[0][along]);
            }
            if (gap > WIDEST_SEAM * step)
                return false;
        }
    return true;
}

/* A straight side that looks the same all over is one quadrilateral, however fine the grid. */
static bool add_sides(struct lattice *lattice, int axis, bool is_reversed) {
    size_t ends[2] = {lattice->sizes[(axis + 1) % 3] - 1, lattice->sizes[(axis + 2) % 3] - 1};
    if (ends[0] == 0 || ends[1] == 0 || is_closed(lattice, axis))
        return true;
    bool is_whole = lattice->kind != LATTICE_CURVED && !vtk_has_attributes(&lattice->attributes);
    for (int is_low = 0; is_low <= (lattice->sizes[axis] > 1); is_low++) {
        struct side side = {axis,
                            is_low ? 0 : lattice->sizes[axis] - 1,
                            {is_whole ? ends[0] : 1, is_whole ? ends[1] : 1},
                            is_low != is_reversed};
        for (size_t second = 0; second < ends[1]; second += side.steps[1])
            for (size_t first = 0; first < ends[0]; first += side.steps[0])
                if (!add_quadrilateral(lattice, &side, first, second))
                    return false;
    }
    return true;
}

static bool read_lattice(struct vtk_scanner *scanner, enum lattice_kind kind) {
    struct lattice lattice = {.reader = scanner->reader,
                              .kind = kind,
                              .spacing = {1, 1, 1},
                              .direction = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    bool is_read = read_geometry(scanner, &lattice) && check_counts(&lattice) &&
                   vtk_read_attributes(scanner, point_count(&lattice),
                                       cells_along(&lattice, 0) * cells_along(&lattice, 1) *
                                           cells_along(&lattice, 2),
                                       &lattice.attributes);
    bool is_reversed = is_read && is_left_handed(&lattice);
    for (int axis = 0; axis < 3; axis++)
        is_read = is_read && add_sides(&lattice, axis, is_reversed);
    for (int axis = 0; axis < 3; axis++)
        free(lattice.coordinates[axis]);
    vtk_free_attributes(&lattice.attributes);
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
