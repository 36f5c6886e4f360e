#include "geometry/import/vtk/xml/lattices.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/vtk/xml/array.h"

static bool copy_coordinates(struct reader *reader, const struct xml_array *array, double **copy) {
    if (!(*copy = array_create(array->count, sizeof **copy)))
        return error_out_of_memory(reader->err);
    for (size_t index = 0; index < array->count; index++)
        if (!isfinite((*copy)[index] = xml_array_item(array, index)))
            return READER_FAIL(reader, "coordinate %zu is not finite", index);
    return true;
}

static bool read_coordinates(const struct xml_file *file, const struct xml_element *piece,
                             struct vtk_lattice *lattice) {
    const struct xml_element *element = xml_find_array(xml_child(piece, "Coordinates"), NULL);
    bool is_read = true;
    for (int axis = 0; is_read && axis < 3; axis++, element = element->next) {
        if (!element)
            return XML_FAIL(file->reader, piece, "the piece has no Coordinates along %c",
                            'X' + axis);
        struct xml_array array = {0};
        is_read = xml_array_read(file, element, lattice->sizes[axis], 1, &array) &&
                  copy_coordinates(file->reader, &array, &lattice->coordinates[axis]);
        free(array.bytes);
    }
    return is_read;
}

static bool read_geometry(const struct xml_file *file, const struct xml_element *element,
                          struct xml_lattice *piece) {
    struct vtk_lattice *lattice = &piece->lattice;
    if (lattice->kind == LATTICE_CURVED)
        return xml_read_points(file, element, vtk_lattice_point_count(lattice), &piece->points);
    if (lattice->kind == LATTICE_RECTILINEAR)
        return read_coordinates(file, element, lattice);
    double direction[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    bool is_read = xml_numbers(file->reader, element->parent, "Origin", 3, lattice->origin) &&
                   xml_numbers(file->reader, element->parent, "Spacing", 3, lattice->spacing) &&
                   xml_numbers(file->reader, element->parent, "Direction", 9, direction);
    memcpy(lattice->direction, direction, sizeof direction);
    return is_read;
}

static bool is_mostly_inside(const struct vtk_lattice *lattice) {
    const size_t *sizes = lattice->sizes;
    return lattice->kind != LATTICE_CURVED &&
           2 * (sizes[0] * sizes[1] + sizes[1] * sizes[2] + sizes[2] * sizes[0]) <=
               XML_SPARE_NUMBERS;
}

bool xml_lattices_read_piece(struct xml_lattices *lattices, const struct xml_file *file,
                             const struct xml_element *piece, enum lattice_kind kind) {
    struct reader *reader = file->reader;
    double ends[6] = {NAN};
    if (!xml_numbers(reader, piece->parent, "WholeExtent", 6, ends) ||
        !xml_numbers(reader, piece, "Extent", 6, ends))
        return false;
    reader->text.place.line = piece->line;
    for (size_t index = 0; index < ARRAY_COUNT(ends); index++)
        if (!(fabs(ends[index]) <= INT32_MAX) || ends[index] != floor(ends[index]))
            return READER_FAIL(reader, "the piece needs an Extent of 6 whole numbers of 32 bits");
    if (ends[0] > ends[1] || ends[2] > ends[3] || ends[4] > ends[5])
        return true; /* as a rank with nothing to write gives it */
    if (!ARRAY_RESERVE(lattices->pieces, lattices->capacity, lattices->count + 1))
        return error_out_of_memory(reader->err);
    struct xml_lattice *own = &lattices->pieces[lattices->count++];
    *own = (struct xml_lattice){vtk_lattice_default(reader, kind), NULL};
    struct vtk_lattice *lattice = &own->lattice;
    lattice->attributes.plain_material = lattices->plain_material;
    if (!vtk_lattice_set_extent(lattice, ends))
        return false;
    struct xml_file of_fields = *file;
    if (is_mostly_inside(lattice))
        of_fields.spare_numbers = XML_SPARE_VOLUME_NUMBERS;

    return read_geometry(file, piece, own) &&
           xml_read_attributes(&of_fields, piece, vtk_lattice_point_count(lattice),
                               vtk_lattice_cell_count(lattice), &lattice->attributes);
}

/* One array of a lattice, as a box of items that starts at an index of the whole. */
struct box {
    void *address; /* of the pointer to the items */
    size_t item_size, sizes[3];
    double first[3];
};

enum { DATA_BOX_COUNT = 5, BOX_COUNT = 4 + 2 * DATA_BOX_COUNT };

static void list_boxes(struct xml_lattice *piece, struct box boxes[BOX_COUNT]) {
    struct vtk_lattice *lattice = &piece->lattice;
    struct box points = {0}, cells = {0};
    for (int axis = 0; axis < 3; axis++) {
        points.first[axis] = cells.first[axis] = lattice->first_index[axis];
        points.sizes[axis] = lattice->sizes[axis];
        cells.sizes[axis] = vtk_lattice_cells_along(lattice, axis);
        *boxes++ = (struct box){(void *)&lattice->coordinates[axis],
                                sizeof(double),
                                {lattice->sizes[axis], 1, 1},
                                {lattice->first_index[axis]}};
    }
    *boxes = points;
    boxes->address = (void *)&piece->points;
    boxes++->item_size = sizeof *piece->points;
    for (int is_of_cells = 0; is_of_cells <= 1; is_of_cells++) {
        struct vtk_data *data =
            is_of_cells ? &lattice->attributes.cells : &lattice->attributes.points;
        void *addresses[DATA_BOX_COUNT] = {(void *)&data->colors, (void *)&data->normals,
                                           (void *)&data->coordinates, (void *)&data->values,
                                           (void *)&data->ghosts};
        const size_t sizes[DATA_BOX_COUNT] = {sizeof *data->colors, sizeof *data->normals,
                                              sizeof *data->coordinates, sizeof *data->values,
                                              sizeof *data->ghosts};
        for (int index = 0; index < DATA_BOX_COUNT; index++, boxes++) {
            *boxes = is_of_cells ? cells : points;
            boxes->address = addresses[index];
            boxes->item_size = sizes[index];
        }
    }
}

static char *items_of(const struct box *box) {
    char *items;
    memcpy((void *)&items, box->address, sizeof items);
    return items;
}

static bool copy_box(const struct box *part, const struct box *whole) {
    const size_t *sizes = whole->sizes;
    char *items = items_of(whole);
    if (!items && !(items = array_create(sizes[0] * sizes[1] * sizes[2], whole->item_size)))
        return false;
    memcpy(whole->address, (void *)&items, sizeof items);
    size_t start[3], row_size = part->sizes[0] * part->item_size;
    for (int axis = 0; axis < 3; axis++)
        start[axis] = (size_t)(part->first[axis] - whole->first[axis]);
    const char *row = items_of(part);
    for (size_t z = start[2]; z < start[2] + part->sizes[2]; z++)
        for (size_t y = start[1]; y < start[1] + part->sizes[1]; y++, row += row_size)
            memcpy(items + (start[0] + sizes[0] * (y + sizes[1] * z)) * whole->item_size, row,
                   row_size);
    return true;
}

/* Whether the pieces are of one kind, have the same arrays, and have enough cells to fill their
 * joint extent. */
static bool find_whole(struct xml_lattices *lattices, double ends[6]) {
    const struct vtk_lattice *first = &lattices->pieces->lattice;
    struct box first_boxes[BOX_COUNT], boxes[BOX_COUNT];
    list_boxes(lattices->pieces, first_boxes);
    double cell_count = 0, whole_count = 1;
    for (size_t index = 0; index < lattices->count; index++) {
        const struct vtk_lattice *lattice = &lattices->pieces[index].lattice;
        list_boxes(&lattices->pieces[index], boxes);
        for (int box = 0; box < BOX_COUNT; box++)
            if (!items_of(&boxes[box]) != !items_of(&first_boxes[box]))
                return false;
        for (size_t axis = 0; axis < 3; axis++) {
            double low = lattice->first_index[axis], high = low + (double)lattice->sizes[axis] - 1;
            if ((low == high) != (first->sizes[axis] == 1) ||
                (low == high && low != first->first_index[axis]) ||
                lattice->origin[axis] != first->origin[axis])
                return false;
            ends[2 * axis] = index == 0 ? low : fmin(ends[2 * axis], low);
            ends[2 * axis + 1] = index == 0 ? high : fmax(ends[2 * axis + 1], high);
        }
        cell_count += (double)vtk_lattice_cell_count(lattice);
    }
    for (size_t axis = 0; axis < 3; axis++)
        whole_count *= fmax(ends[2 * axis + 1] - ends[2 * axis], 1);
    return cell_count >= whole_count;
}

static bool add_lattice(struct xml_lattices *lattices, struct xml_lattice *piece) {
    struct vtk_lattice *lattice = &piece->lattice;
    struct builder *builder = lattice->reader->builder;
    if (!vtk_lattice_has_surface(lattice))
        return true;
    lattices->has_surface = true;
    lattice->attributes.first_point = piece->points ? builder_point_count(builder) : 0;
    for (size_t index = 0; piece->points && index < vtk_lattice_point_count(lattice); index++)
        if (!builder_add_point(builder, piece->points[index]))
            return false;
    return vtk_lattice_add_surface(lattice);
}

static void free_piece(struct xml_lattice *piece) {
    vtk_lattice_free(&piece->lattice);
    free(piece->points);
}

static bool add_whole(struct xml_lattices *lattices, const double ends[6]) {
    struct xml_lattice whole = {lattices->pieces->lattice, NULL};
    struct vtk_lattice *lattice = &whole.lattice;
    lattice->attributes = (struct vtk_attributes){.plain_material = lattices->plain_material};
    lattice->coordinates[0] = lattice->coordinates[1] = lattice->coordinates[2] = NULL;
    bool is_added = vtk_lattice_set_extent(lattice, ends);
    struct box whole_boxes[BOX_COUNT], boxes[BOX_COUNT];
    list_boxes(&whole, whole_boxes);
    for (size_t index = 0; is_added && index < lattices->count; index++) {
        list_boxes(&lattices->pieces[index], boxes);
        for (int box = 0; is_added && box < BOX_COUNT; box++)
            is_added = !items_of(&boxes[box]) || copy_box(&boxes[box], &whole_boxes[box]) ||
                       error_out_of_memory(lattice->reader->err);
    }
    is_added = is_added && add_lattice(lattices, &whole);
    free_piece(&whole);
    return is_added;
}

/* Pieces that make no whole each show their own sides. */
bool xml_lattices_finish(struct xml_lattices *lattices) {
    double ends[6] = {0};
    bool is_whole = lattices->count > 1 && find_whole(lattices, ends);
    bool is_added = !is_whole || add_whole(lattices, ends);
    for (size_t index = 0; !is_whole && is_added && index < lattices->count; index++)
        is_added = add_lattice(lattices, &lattices->pieces[index]);
    xml_lattices_clear(lattices);
    return is_added;
}

void xml_lattices_clear(struct xml_lattices *lattices) {
    for (size_t index = 0; index < lattices->count; index++)
        free_piece(&lattices->pieces[index]);
    free(lattices->pieces);
    lattices->pieces = NULL;
    lattices->count = lattices->capacity = 0;
}
