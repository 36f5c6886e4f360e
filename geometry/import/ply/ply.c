#include "geometry/import/ply/ply.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"
#include "geometry/import/ply/record.h"

struct ply {
    struct reader *reader;
    struct ply_header header;
    struct ply_record record;
    struct material_spec_list used_specs;
    float byte_colors[256];
    /* Of each vertex, or NULL. */
    vec3 *normals, *colors;
    uint8_t *alphas;
    float (*coordinates)[2];
    bool has_vertex_alpha; /* some writers leave every alpha zero, and mean opaque */
    bool is_textured;
};

/* What all the corners of a face share. */
struct face {
    const struct ply_element *element;
    size_t index;
    bool has_color, has_coordinates;
    vec3 color;
    float alpha;
};

/* From 0 to 1. */
static float share_of(struct ply *ply, const struct ply_element *element, enum ply_role role) {
    struct ply_type type = element->role_types[role];
    double full = type.kind == PLY_REAL                         ? 1
                  : type.size == 2 && type.kind == PLY_UNSIGNED ? 65535
                                                                : 255;
    return builder_reflectance(ply->reader->builder, ply->record.values[role] / full);
}

/* Whole numbers are sRGB, and reals are linear. */
static vec3 color_of(struct ply *ply, const struct ply_element *element) {
    vec3 color;
    for (enum ply_role role = PLY_RED; role <= PLY_BLUE; role++) {
        struct ply_type type = element->role_types[role];
        float share = share_of(ply, element, role);
        color.axis[role - PLY_RED] = type.kind == PLY_REAL ? share
                                     : type.size == 1      ? ply->byte_colors[lrintf(share * 255)]
                                                           : (float)srgb_to_linear(share);
    }
    return color;
}

static bool add_vertex(struct ply *ply, const struct ply_element *element, size_t index) {
    struct builder *builder = ply->reader->builder;
    const double *values = ply->record.values;
    if (!isfinite(values[PLY_X]) || !isfinite(values[PLY_Y]) || !isfinite(values[PLY_Z]))
        return READER_FAIL(ply->reader, "vertex %zu has a coordinate that is not finite", index);
    if (ply->normals)
        ply->normals[index] = builder_unit_normal(builder, &values[PLY_NORMAL_X]);
    if (ply->colors)
        ply->colors[index] = color_of(ply, element);
    if (ply->alphas) {
        ply->alphas[index] = (uint8_t)lrintf(255 * share_of(ply, element, PLY_ALPHA));
        ply->has_vertex_alpha |= ply->alphas[index] > 0;
    }
    for (int axis = 0; ply->coordinates && axis < 2; axis++)
        ply->coordinates[index][axis] = builder_corner_coordinate(values[PLY_U + axis]);
    return builder_add_point(builder, &values[PLY_X]);
}

/* A vertex takes at least a byte, so reading fails before it reaches any item left out here. */
static bool prepare_vertices(struct ply *ply, const struct ply_element *element) {
    size_t room = span_length(ply->reader->text.rest);
    size_t count = element->count < room ? element->count : room;
    bool has_colors = ply_has(element, PLY_RED, PLY_BLUE);
    return ((!ply_has(element, PLY_NORMAL_X, PLY_NORMAL_Z) ||
             (ply->normals = array_create(count, sizeof *ply->normals))) &&
            (!has_colors || (ply->colors = array_create(count, sizeof *ply->colors))) &&
            (!ply_has(element, PLY_RED, PLY_ALPHA) || (ply->alphas = array_create(count, 1))) &&
            (!ply_has(element, PLY_U, PLY_V) ||
             (ply->coordinates = array_create(count, sizeof *ply->coordinates)))) ||
           error_out_of_memory(ply->reader->err);
}

/* Adds the corner that stands at `place` in the record's list, and its alpha to the sum. */
static inline bool add_corner(struct ply *ply, const struct face *face, size_t place,
                              float *alpha_sum) {
    double number = ply->record.indices.values[place];
    uint32_t point_count = builder_point_count(ply->reader->builder);
    if (!(number >= 0 && number < point_count) || number != (uint32_t)number)
        return READER_FAIL(ply->reader, "%s %zu uses vertex %.15g of %u, numbered from 0",
                           face->element->kind == PLY_FACES ? "face" : "strip", face->index, number,
                           point_count);
    uint32_t point = (uint32_t)number;
    struct corner *corner = builder_new_corner(ply->reader->builder, point);
    if (!corner)
        return false;
    if (ply->normals)
        corner->normal = ply->normals[point];
    corner->color = ply->colors ? ply->colors[point] : face->color;
    *alpha_sum += ply->has_vertex_alpha ? (float)ply->alphas[point] / 255 : face->alpha;
    for (size_t axis = 0; axis < 2; axis++)
        if (face->has_coordinates)
            corner->coordinates[axis] =
                builder_corner_coordinate(ply->record.coordinates.values[2 * place + axis]);
        else if (ply->coordinates)
            corner->coordinates[axis] = ply->coordinates[point][axis];
    return true;
}

/* A texture wins over colours, which in such files are a coarse copy of it. */
static bool close_face(struct ply *ply, const struct face *face, float alpha) {
    struct builder *builder = ply->reader->builder;
    bool has_vertex_colors = (ply->colors || face->has_color) && !ply->is_textured;
    double number = face->element->role_types[PLY_TEXTURE_NUMBER].size > 0
                        ? ply->record.values[PLY_TEXTURE_NUMBER]
                        : 0;
    size_t spec = number > 0 && number < (double)ply->header.spec_count ? (size_t)number : 0;
    uint32_t material = 0;
    return (has_vertex_colors
                ? builder_vertex_color_material(builder, float_min(alpha, 1), &material)
                : material_spec_use(&ply->header.specs[spec], &ply->used_specs, builder, false,
                                    &material)) &&
           builder_close_polygon(builder, material);
}

/* -1 starts a new strip. Every other triangle is turned over, so that all face the same way. */
static bool add_strips(struct ply *ply, const struct face *face) {
    const struct ply_list *indices = &ply->record.indices;
    for (size_t place = 0, start = 0; place < indices->count; place++) {
        start = indices->values[place] == -1 ? place + 1 : start;
        if (place < start + 2)
            continue;
        size_t is_odd = (place - start) % 2;
        float sum = 0;
        if (!add_corner(ply, face, place - 2 + is_odd, &sum) ||
            !add_corner(ply, face, place - 1 - is_odd, &sum) ||
            !add_corner(ply, face, place, &sum) || !close_face(ply, face, sum / 3))
            return false;
    }
    return true;
}

static bool add_face(struct ply *ply, const struct ply_element *element, size_t index) {
    size_t count = ply->record.indices.count;
    struct face face = {.element = element,
                        .index = index,
                        .has_color = ply_has(element, PLY_RED, PLY_BLUE),
                        .has_coordinates = ply->record.coordinates.count == 2 * count,
                        .alpha = 1};
    if (face.has_color) {
        face.color = color_of(ply, element);
        float alpha =
            ply_has(element, PLY_ALPHA, PLY_ALPHA) ? share_of(ply, element, PLY_ALPHA) : 1;
        face.alpha = alpha > 0 ? alpha : 1;
    }
    if (element->kind == PLY_STRIPS)
        return add_strips(ply, &face);
    float alpha_sum = 0;
    for (size_t place = 0; place < count; place++)
        if (!add_corner(ply, &face, place, &alpha_sum))
            return false;
    return close_face(ply, &face, count > 0 ? alpha_sum / (float)count : 1);
}

static bool add_cloud(struct ply *ply) {
    struct builder *builder = ply->reader->builder;
    for (size_t index = 0; index < ply->header.element_count; index++) {
        const struct ply_element *element = &ply->header.elements[index];
        if (element->count > 0 && (element->kind == PLY_FACES || element->kind == PLY_STRIPS))
            return true;
    }
    for (uint32_t point = 0, material = 0; point < builder_point_count(builder); point++) {
        float alpha = ply->has_vertex_alpha ? (float)ply->alphas[point] / 255 : 1;
        struct corner corner = {point, .color = ply->colors ? ply->colors[point] : vec3_all(1)};
        if (!(ply->colors ? builder_vertex_color_material(builder, alpha, &material)
                          : material_spec_use(ply->header.specs, &ply->used_specs, builder, false,
                                              &material)) ||
            !builder_add_corner(builder, corner) || !builder_close_line(builder, material))
            return false;
    }
    return true;
}

/* Reads every element, and adds those that are wanted. */
static bool read_elements(struct ply *ply, bool wants_vertices, bool wants_faces) {
    for (size_t place = 0; place < ply->header.element_count; place++) {
        const struct ply_element *element = &ply->header.elements[place];
        bool adds_vertices = wants_vertices && element->kind == PLY_VERTICES;
        bool adds_faces =
            wants_faces && (element->kind == PLY_FACES || element->kind == PLY_STRIPS);
        if (adds_vertices && !prepare_vertices(ply, element))
            return false;
        ply->record.coordinates.count = 0;
        for (size_t index = 0; index < element->count && element->property_count > 0; index++) {
            if (!ply_read_record(ply->reader, &ply->header, element, index, &ply->record) ||
                (adds_vertices && !add_vertex(ply, element, index)) ||
                (adds_faces && !add_face(ply, element, index)))
                return false;
            if (wants_faces)
                text_forget_read(&ply->reader->text);
        }
    }
    return true;
}

static bool read_data(struct ply *ply) {
    struct reader *reader = ply->reader;
    for (int byte = 0; byte < 256; byte++)
        ply->byte_colors[byte] = (float)srgb_to_linear(byte / 255.0);
    ply->is_textured = ply->header.specs[0].maps[MAP_COLOR].name != NULL;
    if (ply->header.is_binary)
        reader->text.place.line = 0;
    bool is_in_order = ply->header.elements[0].kind == PLY_VERTICES;
    struct text start = reader->text;
    if (!is_in_order && !read_elements(ply, true, false))
        return false;
    reader->text = start;
    if (!read_elements(ply, is_in_order, true) ||
        (builder_takes_lines(reader->builder) && !add_cloud(ply)))
        return false;
    reader->text.place.line = 0;
    if (span_length(span_trim(reader->text.rest)) > 0)
        messages_add(reader->messages, MESSAGE_WARNING, reader->text.place,
                     "the file goes on after all that its header counts; the rest is skipped");
    return material_spec_list_finish(&ply->used_specs, reader);
}

bool ply_read(struct reader *reader) {
    struct ply ply = {.reader = reader};
    bool is_read = ply_read_header(reader, &ply.header) && read_data(&ply);
    ply_free_header(&ply.header);
    ply_free_record(&ply.record);
    free(ply.normals);
    free(ply.colors);
    free(ply.alphas);
    free(ply.coordinates);
    return is_read;
}
