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
            is_read = vtk_skip_field(scanner);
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

static bool add_list(struct builder *builder, const struct polydata *data, int list) {
    const struct vtk_cells *cells = &data->lists[list];
    size_t first_cell = cells_before(data, list);
    for (size_t index = 0; index < cells->count; index++) {
        const uint32_t *points = cells->points + cells->offsets[index];
        size_t count = cells->offsets[index + 1] - cells->offsets[index];
        if (!(list == STRIPS ? vtk_add_strip : vtk_add_face)(builder, &data->attributes,
                                                             first_cell + index, points, count))
            return false;
    }
    return true;
}

static bool add_surface(struct reader *reader, const struct polydata *data) {
    if (data->lists[POLYGONS].count + data->lists[STRIPS].count == 0)
        return READER_FAIL(reader, "the file has no surface cells (POLYGONS or TRIANGLE_STRIPS)%s",
                           cells_before(data, POLYGONS) > 0 ? ", only vertices and lines" : "");
    return add_list(reader->builder, data, POLYGONS) && add_list(reader->builder, data, STRIPS);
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
