#include "geometry/import/vtk/data.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"

static bool is_wanted(const struct reader *reader, const struct vtk_data *data, const char *name) {
    return !data->values && reader->fields.wanted && strcmp(name, reader->fields.wanted) == 0;
}

static bool is_ghosts(const struct vtk_data *data, const char *name) {
    return !data->ghosts && strcmp(name, "vtkGhostType") == 0;
}

bool vtk_note_name(struct reader *reader, const struct vtk_data *data, const char *name,
                   bool *is_needed) {
    *is_needed = is_wanted(reader, data, name) || is_ghosts(data, name);
    return field_names_add(&reader->fields.names, span_of(name)) ||
           error_out_of_memory(reader->err);
}

static bool read_tuple(struct vtk_source source, double *values) {
    for (size_t index = 0; index < source.component_count; index++)
        if (!source.read(source.context, &values[index]))
            return false;
    return true;
}

static bool read_value(struct vtk_source source, int component, double *value) {
    bool is_length = component == FIELD_LENGTH && source.component_count > 1;
    *value = 0;
    for (size_t index = 0; index < source.component_count; index++) {
        double number = 0;
        if (!source.read(source.context, &number))
            return false;
        if (is_length)
            *value = hypot(*value, number);
        else if (component == FIELD_LENGTH || (size_t)component == index)
            *value = number;
    }
    return true;
}

static bool keep_values(struct reader *reader, struct vtk_data *data, struct vtk_source source) {
    struct fields *fields = &reader->fields;
    if (fields->component >= 0 && (size_t)fields->component >= source.component_count)
        return READER_FAIL(reader, "the field '%s' has no component %d; it has %zu, counted from 0",
                           fields->wanted, fields->component, source.component_count);
    if (!(data->values = array_create(source.tuple_count, sizeof *data->values)))
        return error_out_of_memory(reader->err);
    fields->is_found = true;
    for (size_t index = 0; index < source.tuple_count; index++) {
        if (!read_value(source, fields->component, &data->values[index]))
            return false;
        if (isfinite(data->values[index]))
            interval_include(&fields->range, data->values[index]);
    }
    return true;
}

static bool keep_ghosts(struct reader *reader, struct vtk_data *data, struct vtk_source source) {
    if (!(data->ghosts = array_create(source.tuple_count, sizeof *data->ghosts)))
        return error_out_of_memory(reader->err);
    for (size_t index = 0; index < source.tuple_count; index++) {
        double bits = 0;
        if (!read_value(source, 0, &bits))
            return false;
        data->ghosts[index] = bits >= 0 && bits <= UINT8_MAX ? (uint8_t)bits : 0;
    }
    return true;
}

bool vtk_keep_named(struct reader *reader, struct vtk_data *data, const char *name,
                    struct vtk_source source) {
    return is_wanted(reader, data, name) ? keep_values(reader, data, source)
                                         : keep_ghosts(reader, data, source);
}

bool vtk_keep_normals(struct reader *reader, struct vtk_data *data, struct vtk_source source) {
    if (!(data->normals = array_create(source.tuple_count, sizeof *data->normals)))
        return error_out_of_memory(reader->err);
    for (size_t index = 0; index < source.tuple_count; index++) {
        double direction[3] = {0};
        if (!read_tuple(source, direction))
            return false;
        data->normals[index] = builder_unit_normal(reader->builder, direction);
    }
    return true;
}

bool vtk_keep_coordinates(struct reader *reader, struct vtk_data *data, struct vtk_source source) {
    if (!(data->coordinates = array_create(source.tuple_count, sizeof *data->coordinates)))
        return error_out_of_memory(reader->err);
    for (size_t index = 0; index < source.tuple_count; index++) {
        double values[3] = {0};
        if (!read_tuple(source, values))
            return false;
        for (int axis = 0; axis < 2; axis++)
            data->coordinates[index][axis] = builder_corner_coordinate(values[axis]);
    }
    return true;
}

static bool read_color(struct reader *reader, struct vtk_source source, double full_scale,
                       struct vtk_color *color) {
    size_t count = source.component_count;
    double values[4] = {0};
    if (!read_tuple(source, values))
        return false;
    /* Rounding to bytes, as VTK does, makes the two forms of a file give the very same colours. */
    for (size_t index = 0; index < count; index++) {
        double share = builder_reflectance(reader->builder, values[index] / full_scale);
        values[index] = round(share * 255) / 255;
    }
    for (int channel = 0; channel < 3; channel++)
        color->linear.axis[channel] = (float)srgb_to_linear(values[count < 3 ? 0 : channel]);
    color->alpha = count == 2 || count == 4 ? (float)values[count - 1] : 1;
    return true;
}

bool vtk_read_colors(struct reader *reader, struct vtk_source source, double full_scale,
                     struct vtk_color **colors) {
    if (!(*colors = array_create(source.tuple_count, sizeof **colors)))
        return error_out_of_memory(reader->err);
    for (size_t index = 0; index < source.tuple_count; index++)
        if (!read_color(reader, source, full_scale, &(*colors)[index]))
            return false;
    return true;
}

/* Those of points win over those of cells, as they do in VTK. False if there is none. */
static bool find_color(const struct reader *reader, const struct vtk_attributes *attributes,
                       size_t point, size_t cell, struct vtk_color *color) {
    const struct vtk_data *points = &attributes->points, *cells = &attributes->cells;
    if (reader->fields.wanted)
        *color = (struct vtk_color){colormap_pack(points->values  ? points->values[point]
                                                  : cells->values ? cells->values[cell]
                                                                  : NAN),
                                    1};
    else if (points->colors || cells->colors)
        *color = points->colors ? points->colors[point] : cells->colors[cell];
    return reader->fields.wanted || points->colors || cells->colors;
}

static bool add_corners(struct reader *reader, struct vtk_run run, uint32_t *material) {
    const struct vtk_attributes *attributes = run.attributes;
    const struct vtk_data *points = &attributes->points;
    double alpha_sum = 0;
    bool has_color = false;
    for (size_t index = 0; index < run.count; index++) {
        struct corner corner = {.point = run.placed ? run.placed[index] : run.points[index]};
        uint32_t point = run.points[index] - attributes->first_point;
        struct vtk_color color = {0};
        has_color =
            find_color(reader, attributes, point, run.cell - attributes->first_cell, &color);
        corner.color = color.linear;
        alpha_sum += color.alpha;
        if (points->normals)
            corner.normal = points->normals[point];
        for (int axis = 0; points->coordinates && axis < 2; axis++)
            corner.coordinates[axis] = points->coordinates[point][axis];
        if (!builder_add_corner(reader->builder, corner))
            return false;
    }
    *material = attributes->plain_material;
    return !has_color || builder_vertex_color_material(
                             reader->builder, (float)(alpha_sum / (double)run.count), material);
}

bool vtk_add_face(struct reader *reader, struct vtk_run run) {
    uint32_t material = 0;
    return add_corners(reader, run, &material) && builder_close_polygon(reader->builder, material);
}

/* Every other triangle is turned over, so that all face the same way. */
bool vtk_add_strip(struct reader *reader, struct vtk_run run) {
    for (size_t first = 0; first + 2 < run.count; first++) {
        size_t is_odd = first % 2;
        uint32_t triangle[3] = {run.points[first + is_odd], run.points[first + 1 - is_odd],
                                run.points[first + 2]};
        if (!vtk_add_face(reader, (struct vtk_run){run.attributes, run.cell, triangle, 3, NULL}))
            return false;
    }
    return true;
}

bool vtk_add_line(struct reader *reader, struct vtk_run run) {
    uint32_t material = 0;
    return !builder_takes_lines(reader->builder) ||
           (add_corners(reader, run, &material) && builder_close_line(reader->builder, material));
}

bool vtk_add_points(struct reader *reader, struct vtk_run run) {
    for (size_t index = 0; index < run.count; index++)
        if (!vtk_add_line(reader,
                          (struct vtk_run){run.attributes, run.cell, &run.points[index], 1, NULL}))
            return false;
    return true;
}

bool vtk_add_loose_points(struct reader *reader, const struct vtk_attributes *attributes) {
    struct vtk_attributes of_points = *attributes;
    of_points.cells = (struct vtk_data){0};
    for (uint32_t point = attributes->first_point; point < builder_point_count(reader->builder);
         point++)
        if (!vtk_add_line(reader, (struct vtk_run){&of_points, 0, &point, 1, NULL}))
            return false;
    return true;
}

bool vtk_allow_no_surface(struct reader *reader, bool has_cells) {
    return builder_may_lack_faces(reader->builder, builder_point_count(reader->builder)) ||
           READER_FAIL(reader, "the file has no surface cells%s%s",
                       has_cells ? ", only vertices and lines" : "",
                       builder_point_count(reader->builder) > 0 ? RADIUS_ADVICE : "");
}

static bool has_data(const struct vtk_data *data) {
    return data->colors || data->normals || data->coordinates || data->values;
}

bool vtk_has_attributes(const struct vtk_attributes *attributes) {
    return has_data(&attributes->points) || has_data(&attributes->cells);
}

static void free_data(struct vtk_data *data) {
    free(data->colors);
    free(data->normals);
    free(data->coordinates);
    free(data->values);
    free(data->ghosts);
    *data = (struct vtk_data){0};
}

void vtk_free_attributes(struct vtk_attributes *attributes) {
    free_data(&attributes->points);
    free_data(&attributes->cells);
}
