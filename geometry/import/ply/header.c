#include "geometry/import/ply/header.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

static bool take_word(struct reader *reader, struct span *line, const char *expected,
                      struct span *word) {
    return span_next_word(line, word) || READER_FAIL(reader, "the line ends before %s", expected);
}

static bool read_format(struct reader *reader, struct ply_header *header, struct span line) {
    static const char expected[] = "ascii, binary_little_endian or binary_big_endian";
    struct span word;
    if (!take_word(reader, &line, expected, &word))
        return false;
    header->has_format = true;
    header->is_big_endian = span_is(word, "binary_big_endian");
    header->is_binary = header->is_big_endian || span_is(word, "binary_little_endian");
    return header->is_binary || span_is(word, "ascii") || reader_unexpected(reader, word, expected);
}

static bool read_element(struct reader *reader, struct ply_header *header, struct span line) {
    struct span name, word;
    int64_t count = 0;
    if (!take_word(reader, &line, "the element's name", &name) ||
        !take_word(reader, &line, "a count", &word))
        return false;
    if (!span_to_integer(word, &count) || count < 0)
        return reader_unexpected(reader, word, "a count");
    if (count > BUILDER_MAX_COUNT)
        return READER_FAIL(reader, "the count %.*s is over the limit of %d", SPAN_ARGUMENTS(word),
                           BUILDER_MAX_COUNT);
    if (!ARRAY_RESERVE(header->elements, header->element_capacity, header->element_count + 1))
        return error_out_of_memory(reader->err);
    enum ply_element_kind kind = span_is(name, "vertex")      ? PLY_VERTICES
                                 : span_is(name, "face")      ? PLY_FACES
                                 : span_is(name, "tristrips") ? PLY_STRIPS
                                                              : PLY_OTHERS;
    header->elements[header->element_count++] =
        (struct ply_element){.kind = kind, .count = (size_t)count, .line = reader->text.place.line};
    return true;
}

static bool read_type(struct reader *reader, struct span *line, struct ply_type *type) {
    static const struct {
        const char *old_name, *name;
        struct ply_type type;
    } types[] = {{"char", "int8", {PLY_SIGNED, 1}},   {"uchar", "uint8", {PLY_UNSIGNED, 1}},
                 {"short", "int16", {PLY_SIGNED, 2}}, {"ushort", "uint16", {PLY_UNSIGNED, 2}},
                 {"int", "int32", {PLY_SIGNED, 4}},   {"uint", "uint32", {PLY_UNSIGNED, 4}},
                 {"long", "int64", {PLY_SIGNED, 8}},  {"ulong", "uint64", {PLY_UNSIGNED, 8}},
                 {"float", "float32", {PLY_REAL, 4}}, {"double", "float64", {PLY_REAL, 8}}};
    struct span word;
    if (!take_word(reader, line, "a type", &word))
        return false;
    for (size_t index = 0; index < ARRAY_COUNT(types); index++)
        if (span_is(word, types[index].old_name) || span_is(word, types[index].name)) {
            *type = types[index].type;
            return true;
        }
    return reader_unexpected(reader, word, "a type such as float, int or uchar");
}

static enum ply_role role_of(struct span name, bool is_list) {
    static const char *const names[PLY_ROLE_COUNT][4] = {
        [PLY_X] = {"x"},
        [PLY_Y] = {"y"},
        [PLY_Z] = {"z"},
        [PLY_NORMAL_X] = {"nx", "normal_x"},
        [PLY_NORMAL_Y] = {"ny", "normal_y"},
        [PLY_NORMAL_Z] = {"nz", "normal_z"},
        [PLY_RED] = {"red", "r", "diffuse_red"},
        [PLY_GREEN] = {"green", "g", "diffuse_green"},
        [PLY_BLUE] = {"blue", "b", "diffuse_blue"},
        [PLY_ALPHA] = {"alpha", "diffuse_alpha"},
        [PLY_U] = {"u", "s", "texture_u", "texture_s"},
        [PLY_V] = {"v", "t", "texture_v", "texture_t"},
        [PLY_TEXTURE_NUMBER] = {"texnumber"},
        [PLY_INDICES] = {"vertex_indices", "vertex_index"},
        [PLY_COORDINATES] = {"texcoord"},
    };
    enum ply_role unused = is_list ? PLY_UNUSED_LIST : PLY_UNUSED;
    for (enum ply_role role = is_list ? PLY_INDICES : PLY_X; role < unused; role++)
        for (size_t index = 0; index < ARRAY_COUNT(names[role]) && names[role][index]; index++)
            if (span_is(name, names[role][index]))
                return role;
    return unused;
}

static bool read_property(struct reader *reader, struct ply_header *header, struct span line) {
    if (header->element_count == 0)
        return READER_FAIL(reader, "a property comes before any element");
    struct ply_element *element = &header->elements[header->element_count - 1];
    struct ply_property property = {0};
    struct span after_list = line, name;
    bool is_list = span_next_word(&after_list, &name) && span_is(name, "list");
    line = is_list ? after_list : line;
    if ((is_list && !read_type(reader, &line, &property.count_type)) ||
        !read_type(reader, &line, &property.type) ||
        !take_word(reader, &line, "the property's name", &name))
        return false;
    property.role = role_of(name, is_list);
    if (element->role_types[property.role].size > 0)
        property.role = is_list ? PLY_UNUSED_LIST : PLY_UNUSED;
    element->role_types[property.role] = property.type;
    if (!ARRAY_RESERVE(element->properties, element->property_capacity,
                       element->property_count + 1))
        return error_out_of_memory(reader->err);
    element->properties[element->property_count++] = property;
    return true;
}

/* An empty name makes the plain material. */
static bool add_spec(struct reader *reader, struct ply_header *header, struct span name) {
    if (!ARRAY_RESERVE(header->specs, header->spec_capacity, header->spec_count + 1))
        return error_out_of_memory(reader->err);
    struct material_spec *spec = &header->specs[header->spec_count++];
    *spec = material_spec_default();
    spec->map_replaces_color = spec->ignores_color_alpha = true;
    if (span_length(name) == 0)
        return true;
    spec->maps[MAP_COLOR].place = reader->text.place;
    spec->maps[MAP_COLOR].name = strndup(name.begin, span_length(name));
    return spec->maps[MAP_COLOR].name || error_out_of_memory(reader->err);
}

static bool read_line(struct reader *reader, struct ply_header *header, struct span keyword,
                      struct span line) {
    struct span word;
    double number = 0;
    if (span_is(keyword, "format"))
        return read_format(reader, header, line);
    if (span_is(keyword, "element"))
        return read_element(reader, header, line);
    if (span_is(keyword, "property"))
        return read_property(reader, header, line);
    if (span_is(keyword, "comment") && span_next_word(&line, &word) &&
        span_is(word, "TextureFile")) {
        inputs_note_name(reader->inputs, reader->text.place.file, span_trim(line));
        return add_spec(reader, header, span_trim(line));
    }
    /* Some writers sign the file without saying "comment", but only above the elements. Further
     * down, a line that was skipped could be a property, and would shift all the data. */
    if (span_starts_with(keyword, "comment") || span_is(keyword, "obj_info") ||
        (header->element_count == 0 && !span_to_double(keyword, &number)))
        return true;
    return reader_unexpected(reader, keyword, "element, property, comment or end_header");
}

static bool check_layout(struct reader *reader, const struct ply_header *header) {
    size_t vertex_list_count = 0, vertex_count = 0, face_count = 0;
    for (size_t index = 0; index < header->element_count; index++) {
        const struct ply_element *element = &header->elements[index];
        struct place place = {reader->text.place.file, element->line};
        bool is_surface = element->kind == PLY_FACES || element->kind == PLY_STRIPS;
        if (element->kind == PLY_VERTICES && vertex_list_count++ > 0)
            return error_set(reader->err, ERROR_INPUT, place, "the vertices are given twice");
        if (element->kind == PLY_VERTICES && !ply_has(element, PLY_X, PLY_Z))
            return error_set(reader->err, ERROR_INPUT, place, "the vertices lack x, y or z");
        if (is_surface && element->count > 0 && !ply_has(element, PLY_INDICES, PLY_INDICES))
            return error_set(reader->err, ERROR_INPUT, place,
                             "the faces lack the list vertex_indices");
        vertex_count += element->kind == PLY_VERTICES ? element->count : 0;
        face_count += is_surface ? element->count : 0;
    }
    if (!header->has_format)
        return READER_FAIL(reader, "the header has no format line");
    if (vertex_list_count == 0)
        return READER_FAIL(reader, "the header has no vertex element");
    return face_count > 0 || builder_may_lack_faces(reader->builder, vertex_count) ||
           READER_FAIL(reader, "the file has no faces; a point cloud has no surface" RADIUS_ADVICE);
}

bool ply_read_header(struct reader *reader, struct ply_header *header) {
    struct text *text = &reader->text;
    struct span line = span_of(""), keyword;
    while (span_length(span_trim(line)) == 0 && text_next_line(text, &line))
        continue;
    if (!span_is(span_trim(line), "ply"))
        return READER_FAIL(reader, "not a PLY file: it does not begin with \"ply\"");
    bool has_lone_returns = text->rest.begin[-1] == '\r';
    while (text_next_line(text, &line)) {
        if (!span_next_word(&line, &keyword))
            continue;
        if (!span_is(keyword, "end_header")) {
            if (!read_line(reader, header, keyword, line))
                return false;
            continue;
        }
        /* A line feed after a lone carriage return is the first byte of the data. */
        if (has_lone_returns && header->is_binary && line.end != text->rest.end)
            text->rest.begin = line.end + 1;
        return check_layout(reader, header) &&
               (header->spec_count > 0 || add_spec(reader, header, span_of("")));
    }
    return READER_FAIL(reader, "the file ends before end_header");
}

void ply_free_header(struct ply_header *header) {
    for (size_t index = 0; index < header->element_count; index++)
        free(header->elements[index].properties);
    for (size_t index = 0; index < header->spec_count; index++)
        material_spec_clear(&header->specs[index]);
    free(header->elements);
    free(header->specs);
}
