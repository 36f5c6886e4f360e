#include "geometry/import/vtk/lattice.h"

#include <stdlib.h>

#include "geometry/mesh/outline.h"

#define WIDEST_SEAM 1e-3 /* as a share of a cell; far above the rounding of six digits */

struct vtk_lattice vtk_lattice_default(struct reader *reader, enum lattice_kind kind) {
    return (struct vtk_lattice){.reader = reader,
                                .kind = kind,
                                .spacing = {1, 1, 1},
                                .direction = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

bool vtk_lattice_set_sizes(struct vtk_lattice *lattice, const double sizes[3]) {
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

bool vtk_lattice_set_extent(struct vtk_lattice *lattice, const double ends[6]) {
    double sizes[3];
    for (size_t axis = 0; axis < 3; axis++) {
        lattice->first_index[axis] = ends[2 * axis];
        sizes[axis] = ends[2 * axis + 1] - ends[2 * axis] + 1;
    }
    return vtk_lattice_set_sizes(lattice, sizes);
}

bool vtk_lattice_has_surface(const struct vtk_lattice *lattice) {
    return (lattice->sizes[0] > 1) + (lattice->sizes[1] > 1) + (lattice->sizes[2] > 1) >= 2;
}

static uint32_t point_number(const struct vtk_lattice *lattice, const size_t place[3]) {
    return lattice->attributes.first_point +
           (uint32_t)(place[0] + lattice->sizes[0] * (place[1] + lattice->sizes[1] * place[2]));
}

static size_t cell_number(const struct vtk_lattice *lattice, const size_t place[3]) {
    return place[0] + vtk_lattice_cells_along(lattice, 0) *
                          (place[1] + vtk_lattice_cells_along(lattice, 1) * place[2]);
}

static void locate(const struct vtk_lattice *lattice, const size_t place[3], double point[3]) {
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
static bool is_left_handed(const struct vtk_lattice *lattice) {
    double corners[4][3], area[3], volume = 0;
    for (int corner = 0; corner < 4; corner++) {
        size_t place[3];
        for (int axis = 0; axis < 3; axis++)
            place[axis] = vtk_lattice_cells_along(lattice, axis) / 2 +
                          (corner == axis + 1 && lattice->sizes[axis] > 1);
        locate(lattice, place, corners[corner]);
    }
    outline_area_vector(corners[0], corners[1], corners[2], area);
    for (int axis = 0; axis < 3; axis++)
        volume += area[axis] * (corners[3][axis] - corners[0][axis]);
    return volume < 0;
}

/* One side of a layer of cells. Its quadrilaterals span `steps` cells along the next two axes. */
struct side {
    int axis;
    size_t cell_layer, steps[2];
    bool is_low, is_reversed;
};

static bool add_quadrilateral(struct vtk_lattice *lattice, const struct side *side, size_t first,
                              size_t second) {
    struct builder *builder = lattice->reader->builder;
    int axes[2] = {(side->axis + 1) % 3, (side->axis + 2) % 3};
    uint32_t numbers[4], placed[4];
    size_t place[3];
    place[side->axis] = side->cell_layer + (!side->is_low && lattice->sizes[side->axis] > 1);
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
    place[side->axis] = side->cell_layer;
    place[axes[0]] = first;
    place[axes[1]] = second;
    return vtk_add_face(
        lattice->reader,
        (struct vtk_run){&lattice->attributes, cell_number(lattice, place), numbers, 4, placed});
}

/* A grid that closes on itself, as around a pipe, has two sides in one place, inside it. */
static bool is_closed(const struct vtk_lattice *lattice, int axis) {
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
static bool add_sides(struct vtk_lattice *lattice, int axis, bool is_reversed) {
    size_t ends[2] = {lattice->sizes[(axis + 1) % 3] - 1, lattice->sizes[(axis + 2) % 3] - 1};
    if (ends[0] == 0 || ends[1] == 0 || is_closed(lattice, axis))
        return true;
    bool is_whole = lattice->kind != LATTICE_CURVED && !vtk_has_attributes(&lattice->attributes);
    for (int is_low = 0; is_low <= (lattice->sizes[axis] > 1); is_low++) {
        struct side side = {axis,
                            is_low ? 0 : vtk_lattice_cells_along(lattice, axis) - 1,
                            {is_whole ? ends[0] : 1, is_whole ? ends[1] : 1},
                            is_low,
                            is_low != is_reversed};
        for (size_t second = 0; second < ends[1]; second += side.steps[1])
            for (size_t first = 0; first < ends[0]; first += side.steps[0])
                if (!add_quadrilateral(lattice, &side, first, second))
                    return false;
    }
    return true;
}

/* A place before the first cell has wrapped around, and so is past the last. */
static bool is_shown(const struct vtk_lattice *lattice, const size_t place[3]) {
    const struct vtk_attributes *attributes = &lattice->attributes;
    for (int axis = 0; axis < 3; axis++)
        if (place[axis] >= vtk_lattice_cells_along(lattice, axis))
            return false;
    for (int corner = 0; attributes->points.ghosts && corner < 8; corner++) {
        size_t own[3];
        for (int axis = 0; axis < 3; axis++)
            own[axis] = place[axis] + (corner >> axis & 1 && lattice->sizes[axis] > 1);
        if (attributes->points.ghosts[point_number(lattice, own) - attributes->first_point] &
            GHOST_HIDDEN_POINT)
            return false;
    }
    return !attributes->cells.ghosts ||
           !(attributes->cells.ghosts[cell_number(lattice, place)] & GHOST_HIDDEN_CELL);
}

/* Where cells are blanked, the surface may pass through any layer. */
static bool add_blanked_layer(struct vtk_lattice *lattice, struct side side) {
    int axes[2] = {(side.axis + 1) % 3, (side.axis + 2) % 3};
    size_t place[3];
    for (place[axes[1]] = 0; place[axes[1]] + 1 < lattice->sizes[axes[1]]; place[axes[1]]++)
        for (place[axes[0]] = 0; place[axes[0]] + 1 < lattice->sizes[axes[0]]; place[axes[0]]++) {
            place[side.axis] = side.is_low ? side.cell_layer - 1 : side.cell_layer + 1;
            bool is_covered = is_shown(lattice, place);
            place[side.axis] = side.cell_layer;
            if (!is_covered && is_shown(lattice, place) &&
                !add_quadrilateral(lattice, &side, place[axes[0]], place[axes[1]]))
                return false;
        }
    return true;
}

static bool add_blanked_sides(struct vtk_lattice *lattice, int axis, bool is_reversed) {
    for (size_t layer = 0; layer < vtk_lattice_cells_along(lattice, axis); layer++)
        for (int is_low = 0; is_low <= (lattice->sizes[axis] > 1); is_low++)
            if (!add_blanked_layer(
                    lattice, (struct side){axis, layer, {1, 1}, is_low, is_low != is_reversed}))
                return false;
    return true;
}

static bool has_bit(const uint8_t *ghosts, size_t count, unsigned bit) {
    for (size_t index = 0; ghosts && index < count; index++)
        if (ghosts[index] & bit)
            return true;
    return false;
}

bool vtk_lattice_add_surface(struct vtk_lattice *lattice) {
    const struct vtk_attributes *attributes = &lattice->attributes;
    bool is_reversed = is_left_handed(lattice);
    bool is_blanked =
        has_bit(attributes->points.ghosts, vtk_lattice_point_count(lattice), GHOST_HIDDEN_POINT) ||
        has_bit(attributes->cells.ghosts, vtk_lattice_cell_count(lattice), GHOST_HIDDEN_CELL);
    for (int axis = 0; axis < 3; axis++)
        if (!(is_blanked ? add_blanked_sides : add_sides)(lattice, axis, is_reversed))
            return false;
    return true;
}

void vtk_lattice_free(struct vtk_lattice *lattice) {
    for (int axis = 0; axis < 3; axis++)
        free(lattice->coordinates[axis]);
    vtk_free_attributes(&lattice->attributes);
}
