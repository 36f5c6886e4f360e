#include "geometry/import/vtk/polydata.h"

#include "geometry/import/vtk/attributes.h"
#include "geometry/import/vtk/geometry.h"

/* Cells are numbered in this order, wherever their lists stand in the file. */
enum { VERTICES, LINES, POLYGONS, STRIPS, LIST_COUNT };

struct polydata {
    struct vtk_cells lists[LIST_COUNT];
    struct vtk_attributes attributes;
};

static struct vtk_cells *take_list_keyword(struct vtk_scanner *scanner, struct polydata *data) {
    for (int list = 0; list < LIST_COUNT; list++)
        if (vtk_take_keyword(scanner, data->lists[list].section))
            return &data->lists[list];
    return NULL;
}

/* Stops before the first word that is not a section of the geometry. */
static bool read_geometry(struct vtk_scanner *scanner, struct polydata *data) {
    for (bool is_read = true; is_read;) {
        struct vtk_cells *cells = take_list_keyword(scanner, data);
        if (cells)
            is_read = vtk_read_cells(scanner, cells);
        else if (vtk_take_keyword(scanner, "POINTS"))
            is_read = vtk_read_points(scanner);
        else if (vtk_take_keyword(scanner, "FIELD"))
            is_read = vtk_read_field(scanner, NULL);
        else
            return true;
    }
    return false;
}

static size_t cells_before(const struct polydata *data, int end_list) {
    size_t count = 0;
    for (int list = 0; list < end_list; list++)
        count += data->lists[list].count;
    return count;
}

static bool add_list(struct reader *reader, const struct polydata *data, int list) {
    static bool (*const adders[LIST_COUNT])(struct reader *, struct vtk_run) = {
        vtk_add_points, vtk_add_line, vtk_add_face, vtk_add_strip};
    const struct vtk_cells *cells = &data->lists[list];
    size_t first_cell = cells_before(data, list);
    for (size_t index = 0; index < cells->count; index++) {
        const size_t *ends = &cells->offsets[index];
        if (!adders[list](reader,
                          (struct vtk_run){&data->attributes, first_cell + index,
                                           cells->points + ends[0], ends[1] - ends[0], NULL}))
            return false;
    }
    return true;
}

static bool add_surface(struct reader *reader, const struct polydata *data) {
    size_t cell_count = cells_before(data, LIST_COUNT);
    if (cell_count == cells_before(data, POLYGONS) && !vtk_allow_no_surface(reader, cell_count > 0))
        return false;
    for (int list = 0; list < LIST_COUNT; list++)
        if (!add_list(reader, data, list))
            return false;
    return cell_count > 0 || vtk_add_loose_points(reader, &data->attributes);
}

bool vtk_polydata_read(struct vtk_scanner *scanner) {
    struct polydata data = {.lists = {[VERTICES] = {.section = "VERTICES", .noun = "vertex"},
                                      [LINES] = {.section = "LINES", .noun = "line"},
                                      [POLYGONS] = {.section = "POLYGONS", .noun = "polygon"},
                                      [STRIPS] = {.section = "TRIANGLE_STRIPS", .noun = "strip"}}};
    bool is_read = read_geometry(scanner, &data) &&
                   vtk_read_attributes(scanner, builder_point_count(scanner->reader->builder),
                                       cells_before(&data, LIST_COUNT), &data.attributes) &&
                   add_surface(scanner->reader, &data);
    for (int list = 0; list < LIST_COUNT; list++)
        vtk_free_cells(&data.lists[list]);
    vtk_free_attributes(&data.attributes);
    return is_read;
}
