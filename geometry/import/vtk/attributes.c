#include "geometry/import/vtk/attributes.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/vtk/colors.h"

/* Of these only the first normals and texture coordinates of points are kept. */
static bool keep_values(struct reader *reader, struct span keyword, struct vtk_array *array,
                        struct vtk_data *data) {
    if (!data->normals && span_is(keyword, "NORMALS"))
        return vtk_keep_normals(reader, data, vtk_array_source(array));
    if (!data->coordinates && span_is(keyword, "TEXTURE_COORDINATES") &&
        array->component_count >= 1 && array->component_count <= 3)
        return vtk_keep_coordinates(reader, data, vtk_array_source(array));
    return true;
}

/* KEYWORD name [components] type. */
static bool read_plain_array(struct vtk_scanner *scanner, struct span keyword,
                             const struct vtk_owner *owner) {
    static const struct {
        const char *section;
        size_t component_count; /* 0 if the file gives it */
    } kinds[] = {
        {"NORMALS", 3},    {"VECTORS", 3},      {"TENSORS", 9},    {"TENSORS6", 6},
        {"GLOBAL_IDS", 1}, {"PEDIGREE_IDS", 1}, {"EDGE_FLAGS", 1}, {"TEXTURE_COORDINATES", 0}};
    struct vtk_array array = {.tuple_count = owner->count};
    for (size_t index = 0; index < ARRAY_COUNT(kinds); index++)
        if (span_is(keyword, kinds[index].section)) {
            array.section = kinds[index].section;
            array.component_count = kinds[index].component_count;
        }
    if (!array.section)
        return reader_unexpected(scanner->reader, keyword,
                                 "an attribute such as SCALARS or NORMALS");
    struct span name;
    return vtk_expect_word(scanner, array.section, &name) &&
           (array.component_count > 0 ||
            vtk_read_count(scanner, array.section, &array.component_count)) &&
           vtk_read_type(scanner, array.section, &array.type) &&
           vtk_array_begin_named(scanner, &array, name, owner) &&
           (!owner->is_of_points || keep_values(scanner->reader, keyword, &array, owner->data)) &&
           vtk_array_end(scanner, &array);
}

static bool read_attribute(struct vtk_scanner *scanner, struct span keyword,
                           struct vtk_owner *owner) {
    if (!owner)
        return reader_unexpected(scanner->reader, keyword,
                                 "a section such as POINTS, POLYGONS or POINT_DATA");
    if (span_is(keyword, "SCALARS"))
        return vtk_read_scalars(scanner, owner);
    if (span_is(keyword, "COLOR_SCALARS"))
        return vtk_read_color_scalars(scanner, owner);
    if (span_is(keyword, "LOOKUP_TABLE"))
        return vtk_read_lookup_table(scanner, owner);
    if (span_is(keyword, "FIELD"))
        return vtk_read_field(scanner, owner);
    return read_plain_array(scanner, keyword, owner);
}

static bool read_owner_count(struct vtk_scanner *scanner, const struct vtk_owner *owner) {
    size_t count = 0;
    return vtk_read_count(scanner, owner->section, &count) &&
           (count == owner->count ||
            READER_FAIL(scanner->reader, "%s count is %zu, but there are %zu %s", owner->section,
                        count, owner->count, owner->things));
}

static bool read_sections(struct vtk_scanner *scanner, struct vtk_owner *points,
                          struct vtk_owner *cells) {
    struct vtk_owner *owner = NULL;
    struct span keyword;
    while (vtk_next_word(scanner, &keyword)) {
        if (span_is(keyword, points->section) || span_is(keyword, cells->section)) {
            owner = span_is(keyword, points->section) ? points : cells;
            if (!read_owner_count(scanner, owner))
                return false;
        } else if (!read_attribute(scanner, keyword, owner)) {
            return false;
        }
    }
    scanner->reader->text.place.line = 0;
    vtk_warn_of_missing_table(scanner->reader, points);
    vtk_warn_of_missing_table(scanner->reader, cells);
    return true;
}

bool vtk_read_attributes(struct vtk_scanner *scanner, size_t point_count, size_t cell_count,
                         struct vtk_attributes *attributes) {
    struct vtk_owner points = {"POINT_DATA", "points", point_count, true,
                               .data = &attributes->points};
    struct vtk_owner cells = {"CELL_DATA", "cells", cell_count, .data = &attributes->cells};
    bool is_read = read_sections(scanner, &points, &cells);
    free(points.scalars);
    free(cells.scalars);
    return is_read && builder_add_material(scanner->reader->builder, material_default(),
                                           &attributes->plain_material);
}
