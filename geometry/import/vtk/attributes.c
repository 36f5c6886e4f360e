#include "geometry/import/vtk/attributes.h"

#include <stdlib.h>

#include "geometry/base/array.h"

/* The data of all points, or of all cells. */
struct owner {
    const char *section, *things;
    size_t count;
    struct vtk_colors *colors;
    struct vtk_attributes *of_points; /* NULL for cells, whose other attributes are of no use */
};

static bool read_normals(struct vtk_scanner *scanner, struct vtk_array *array, vec3 **normals) {
    *normals = array_create(array->tuple_count, sizeof **normals);
    if (!*normals)
        return error_out_of_memory(scanner->reader->err);
    for (size_t index = 0; index < array->tuple_count; index++) {
        double direction[3];
        if (!vtk_array_read(scanner, array, direction, 3))
            return false;
        (*normals)[index] = builder_unit_normal(scanner->reader->builder, direction);
    }
    return true;
}

static bool read_coordinates(struct vtk_scanner *scanner, struct vtk_array *array,
                             struct vtk_attributes *attributes) {
    attributes->coordinates = array_create(array->tuple_count, sizeof *attributes->coordinates);
    if (!attributes->coordinates)
        return error_out_of_memory(scanner->reader->err);
    for (size_t index = 0; index < array->tuple_count; index++) {
        double values[3] = {0};
        if (!vtk_array_read(scanner, array, values, array->component_count))
            return false;
        for (int axis = 0; axis < 2; axis++)
            attributes->coordinates[index][axis] = builder_corner_coordinate(values[axis]);
    }
    return true;
}

/* Of these only the first normals and texture coordinates of points are kept. */
static bool keep_values(struct vtk_scanner *scanner, struct span keyword, struct vtk_array *array,
                        struct vtk_attributes *of_points) {
    if (of_points && !of_points->normals && span_is(keyword, "NORMALS"))
        return read_normals(scanner, array, &of_points->normals);
    if (of_points && !of_points->coordinates && span_is(keyword, "TEXTURE_COORDINATES") &&
        array->component_count >= 1 && array->component_count <= 3)
        return read_coordinates(scanner, array, of_points);
    return true;
}

/* KEYWORD name [components] type. */
static bool read_plain_array(struct vtk_scanner *scanner, struct span keyword,
                             const struct owner *owner) {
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
           vtk_read_type(scanner, array.section, &array.type) && vtk_array_begin(scanner, &array) &&
           keep_values(scanner, keyword, &array, owner->of_points) &&
           vtk_array_end(scanner, &array);
}

static bool read_attribute(struct vtk_scanner *scanner, struct span keyword,
                           const struct owner *owner) {
    if (!owner)
        return reader_unexpected(scanner->reader, keyword,
                                 "a section such as POINTS, POLYGONS or POINT_DATA");
    if (span_is(keyword, "SCALARS"))
        return vtk_read_scalars(scanner, owner->count, owner->colors);
    if (span_is(keyword, "COLOR_SCALARS"))
        return vtk_read_color_scalars(scanner, owner->count, owner->colors);
    if (span_is(keyword, "LOOKUP_TABLE"))
        return vtk_read_lookup_table(scanner, owner->count, owner->colors);
    if (span_is(keyword, "FIELD"))
        return vtk_skip_field(scanner);
    return read_plain_array(scanner, keyword, owner);
}

static bool read_owner_count(struct vtk_scanner *scanner, const struct owner *owner) {
    size_t count = 0;
    return vtk_read_count(scanner, owner->section, &count) &&
           (count == owner->count ||
            READER_FAIL(scanner->reader, "%s count is %zu, but there are %zu %s", owner->section,
                        count, owner->count, owner->things));
}

bool vtk_read_attributes(struct vtk_scanner *scanner, size_t point_count, size_t cell_count,
                         struct vtk_attributes *attributes) {
    struct reader *reader = scanner->reader;
    const struct owner points = {"POINT_DATA", "points", point_count, &attributes->point_colors,
                                 attributes};
    const struct owner cells = {"CELL_DATA", "cells", cell_count, &attributes->cell_colors, NULL};
    const struct owner *owner = NULL;
    struct span keyword;
    while (vtk_next_word(scanner, &keyword)) {
        if (span_is(keyword, points.section) || span_is(keyword, cells.section)) {
            owner = span_is(keyword, points.section) ? &points : &cells;
            if (!read_owner_count(scanner, owner))
                return false;
        } else if (!read_attribute(scanner, keyword, owner)) {
            return false;
        }
    }
    reader->text.place.line = 0;
    vtk_warn_of_missing_table(reader, points.colors);
    vtk_warn_of_missing_table(reader, cells.colors);
    return builder_add_material(reader->builder, material_default(), &attributes->plain_material);
}

/* Point colours win over cell colours, as they do in VTK. */
bool vtk_add_placed_face(struct builder *builder, const struct vtk_attributes *attributes,
                         size_t cell, const uint32_t *points, const uint32_t *placed,
                         size_t point_count) {
    const struct vtk_color *by_point = attributes->point_colors.items;
    const struct vtk_color *by_cell = attributes->cell_colors.items;
    double alpha_sum = 0;
    for (size_t index = 0; index < point_count; index++) {
        struct corner corner = {.point = placed[index]};
        uint32_t point = points[index];
        if (attributes->normals)
            corner.normal = attributes->normals[point];
        for (int axis = 0; attributes->coordinates && axis < 2; axis++)
            corner.coordinates[axis] = attributes->coordinates[point][axis];
        if (by_point || by_cell) {
            const struct vtk_color *color = by_point ? &by_point[point] : &by_cell[cell];
            corner.color = color->linear;
            alpha_sum += color->alpha;
        }
        if (!builder_add_corner(builder, corner))
            return false;
    }
    uint32_t material = attributes->plain_material;
    if ((by_point || by_cell) && point_count > 0 &&
        !builder_vertex_color_material(builder, (float)(alpha_sum / (double)point_count),
                                       &material))
        return false;
    return builder_close_polygon(builder, material);
}

bool vtk_add_face(struct builder *builder, const struct vtk_attributes *attributes, size_t cell,
                  const uint32_t *points, size_t point_count) {
    return vtk_add_placed_face(builder, attributes, cell, points, points, point_count);
}

/* Every other triangle is turned over, so that all face the same way. */
bool vtk_add_strip(struct builder *builder, const struct vtk_attributes *attributes, size_t cell,
                   const uint32_t *points, size_t point_count) {
    for (size_t first = 0; first + 2 < point_count; first++) {
        size_t is_odd = first % 2;
        uint32_t triangle[3] = {points[first + is_odd], points[first + 1 - is_odd],
                                points[first + 2]};
        if (!vtk_add_face(builder, attributes, cell, triangle, 3))
            return false;
    }
    return true;
}

bool vtk_has_attributes(const struct vtk_attributes *attributes) {
    return attributes->point_colors.items || attributes->cell_colors.items || attributes->normals ||
           attributes->coordinates;
}

void vtk_free_attributes(struct vtk_attributes *attributes) {
    vtk_free_colors(&attributes->point_colors);
    vtk_free_colors(&attributes->cell_colors);
    free(attributes->normals);
    free(attributes->coordinates);
}
