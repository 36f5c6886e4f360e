#include "geometry/import/obj/obj.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"
#include "geometry/import/common/groups.h"
#include "geometry/import/obj/mtl.h"
#include "geometry/import/obj/syntax.h"

/* Marks a vertex that has no colour, in a file where a later one has. */
#define NO_COLOR (-1.0f)

struct obj {
    struct reader *reader;
    struct mtl_table materials;
    vec3 *normals, *colors;
    size_t normal_count, normal_capacity, color_count, color_capacity;
    float (*coordinates)[2];
    size_t coordinate_count, coordinate_capacity;
    /* Of the latest `o` and `g`, until a face shows that they are parts; then the former's nest. */
    char *object_name, *group_names;
    const struct group *object_groups;
    bool has_faces, has_warned_of_keyword, has_byte_colors, has_color_fractions, has_srgb_colors;
};

/* Scanners write colours as 0 to 255. That is plain once one is over 1 and all so far are whole. */
static void detect_byte_colors(struct obj *obj, const double channels[3]) {
    bool is_large = false;
    for (int channel = 0; channel < 3; channel++) {
        obj->has_color_fractions |= channels[channel] != floor(channels[channel]);
        is_large |= channels[channel] > 1;
    }
    obj->has_byte_colors = is_large && !obj->has_color_fractions;
    for (size_t index = 0; obj->has_byte_colors && index < obj->color_count; index++)
        if (obj->colors[index].x != NO_COLOR)
            obj->colors[index] = vec3_scale(obj->colors[index], (float)srgb_to_linear(1 / 255.0));
}

/* The format does not say what decimal colours mean. These programs write what a screen shows. */
static bool is_from_writer_of_srgb(struct span file) {
    static const char *const programs[] = {"Blender",      "MeshLab", "Open3D",        "trimesh",
                                           "CloudCompare", "Agisoft", "RealityCapture"};
    for (size_t index = 0; index < ARRAY_COUNT(programs); index++)
        if (obj_is_signed_by(file, programs[index]))
            return true;
    return false;
}

static bool add_color(struct obj *obj, const double channels[3]) {
    if (!obj->has_byte_colors && !obj->has_color_fractions)
        detect_byte_colors(obj, channels);
    struct builder *builder = obj->reader->builder;
    size_t vertex = builder_point_count(builder) - 1;
    vec3 color;
    for (int channel = 0; channel < 3; channel++) {
        float value =
            builder_reflectance(builder, channels[channel] / (obj->has_byte_colors ? 255 : 1));
        color.axis[channel] =
            obj->has_byte_colors || obj->has_srgb_colors ? (float)srgb_to_linear(value) : value;
    }
    for (; obj->color_count <= vertex; obj->color_count++) {
        if (!ARRAY_RESERVE(obj->colors, obj->color_capacity, obj->color_count + 1))
            return error_out_of_memory(obj->reader->err);
        obj->colors[obj->color_count] = obj->color_count == vertex ? color : vec3_all(NO_COLOR);
    }
    return true;
}

/* x y z, then a weight, which only curves use, or r g b and perhaps an alpha. */
static bool read_vertex(struct obj *obj, struct span arguments) {
    struct reader *reader = obj->reader;
    double numbers[6];
    size_t count = 0;
    if (!obj_read_numbers(reader, arguments, numbers, ARRAY_COUNT(numbers), &count))
        return false;
    if (count < 3 || count == 5 || count > 7)
        return READER_FAIL(reader, "a vertex needs 3 numbers, or 6 with a colour, but has %zu",
                           count);
    if (isnan(numbers[0]) || isnan(numbers[1]) || isnan(numbers[2]))
        return READER_FAIL(reader, "the vertex has a coordinate that is not finite");
    return builder_add_point(reader->builder, numbers) &&
           (count < 6 || add_color(obj, numbers + 3));
}

static bool read_normal(struct obj *obj, struct span arguments) {
    struct reader *reader = obj->reader;
    double numbers[3];
    size_t count = 0;
    if (!obj_read_numbers(reader, arguments, numbers, ARRAY_COUNT(numbers), &count))
        return false;
    if (count != 3)
        return READER_FAIL(reader, "a normal needs 3 numbers, but has %zu", count);
    if (!ARRAY_RESERVE(obj->normals, obj->normal_capacity, obj->normal_count + 1))
        return error_out_of_memory(reader->err);
    obj->normals[obj->normal_count++] = builder_unit_normal(reader->builder, numbers);
    return true;
}

/* u, then perhaps v and w. */
static bool read_coordinates(struct obj *obj, struct span arguments) {
    double numbers[2] = {0};
    size_t count = 0;
    if (!obj_read_numbers(obj->reader, arguments, numbers, ARRAY_COUNT(numbers), &count))
        return false;
    if (count < 1 || count > 3)
        return READER_FAIL(obj->reader, "vt needs 1 to 3 numbers, but has %zu", count);
    if (!ARRAY_RESERVE(obj->coordinates, obj->coordinate_capacity, obj->coordinate_count + 1))
        return error_out_of_memory(obj->reader->err);
    for (int axis = 0; axis < 2; axis++)
        obj->coordinates[obj->coordinate_count][axis] = builder_corner_coordinate(numbers[axis]);
    obj->coordinate_count++;
    return true;
}

/* Numbers count from 1, or back from the latest if negative. */
static bool resolve(struct reader *reader, const char *thing, int64_t number, size_t count,
                    size_t *index) {
    if (number == 0)
        return READER_FAIL(reader, "the face uses %s 0, but numbers start at 1", thing);
    if (number > (int64_t)count || number < -(int64_t)count)
        return READER_FAIL(reader, "the face uses %s %" PRId64 " of %zu so far", thing, number,
                           count);
    *index = (size_t)(number > 0 ? number - 1 : (int64_t)count + number);
    return true;
}

static bool take_slash(struct span *rest) {
    bool is_slash = rest->begin != rest->end && *rest->begin == '/';
    rest->begin += is_slash;
    return is_slash;
}

static bool read_corner(struct obj *obj, struct span *rest, bool *has_vertex_colors) {
    struct reader *reader = obj->reader;
    const char *begin = rest->begin;
    int64_t point_number = 0, texture_number = 0, normal_number = 0;
    bool has_point = span_take_integer(rest, &point_number), has_normal = false;
    if (take_slash(rest)) {
        (void)span_take_integer(rest, &texture_number);
        has_normal = take_slash(rest) && span_take_integer(rest, &normal_number);
    }
    if (!has_point || !obj_is_at_word_end(rest)) {
        struct span word;
        rest->begin = begin;
        return span_next_word(rest, &word) &&
               reader_unexpected(reader, word, "a corner such as 1, 1/2, 1//3 or 1/2/3");
    }
    size_t index = 0;
    if (!resolve(reader, "vertex", point_number, builder_point_count(reader->builder), &index))
        return false;
    struct corner *corner = builder_new_corner(reader->builder, (uint32_t)index);
    if (!corner)
        return false;
    bool has_color = index < obj->color_count && obj->colors[index].x != NO_COLOR;
    corner->color = has_color ? obj->colors[index] : material_default().color;
    *has_vertex_colors |= has_color;
    /* Some exporters number texture coordinates that they never wrote. */
    if (texture_number != 0 && obj->coordinate_count > 0) {
        if (!resolve(reader, "texture coordinate", texture_number, obj->coordinate_count, &index))
            return false;
        memcpy(corner->coordinates, obj->coordinates[index], sizeof corner->coordinates);
    }
    if (!has_normal)
        return true;
    if (!resolve(reader, "normal", normal_number, obj->normal_count, &index))
        return false;
    corner->normal = obj->normals[index];
    return true;
}

static bool read_names(struct obj *obj, struct span arguments, bool is_object) {
    struct span names = obj_name(arguments);
    free(obj->group_names);
    obj->group_names = strndup(names.begin, is_object ? 0 : span_length(names));
    if (is_object) {
        free(obj->object_name);
        obj->object_name = strndup(names.begin, span_length(names));
        obj->object_groups = NULL;
    }
    return (obj->group_names && (obj->object_name || !is_object)) ||
           error_out_of_memory(obj->reader->err);
}

/* Each word after `g` is a group. Many programs write one name with spaces, so the whole is too. */
static bool enter_groups(struct obj *obj) {
    struct asset *asset = obj->reader->asset;
    struct span names = span_of(obj->group_names), word;
    bool has_memory =
        !obj->object_name || groups_enter(asset, span_of(obj->object_name), &obj->object_groups);
    const struct group *groups = obj->object_groups;
    has_memory = has_memory && groups_enter(asset, names, &groups);
    for (struct span rest = names; has_memory && span_next_word(&rest, &word);)
        has_memory = span_length(word) == span_length(names) || groups_enter(asset, word, &groups);
    builder_set_groups(obj->reader->builder, groups);
    free(obj->object_name);
    free(obj->group_names);
    obj->object_name = obj->group_names = NULL;
    return has_memory || error_out_of_memory(obj->reader->err);
}

static bool read_face(struct obj *obj, struct span arguments) {
    struct builder *builder = obj->reader->builder;
    bool has_vertex_colors = false;
    if (obj->group_names && !enter_groups(obj))
        return false;
    while (obj_find_word(&arguments))
        if (!read_corner(obj, &arguments, &has_vertex_colors))
            return false;
    obj->has_faces = true;
    uint32_t material = 0;
    return mtl_current_material(&obj->materials, has_vertex_colors, &material) &&
           builder_close_polygon(builder, material);
}

/* `l` is one line, and `p` a point for each of its corners. */
static bool read_thin(struct obj *obj, struct span arguments, bool is_line) {
    bool has_vertex_colors = false;
    uint32_t material = 0;
    obj->has_faces = true;
    for (bool has_more = obj_find_word(&arguments); has_more;) {
        if (!read_corner(obj, &arguments, &has_vertex_colors))
            return false;
        has_more = obj_find_word(&arguments);
        if (!(is_line && has_more) &&
            !(mtl_current_material(&obj->materials, has_vertex_colors, &material) &&
              builder_close_line(obj->reader->builder, material)))
            return false;
    }
    return true;
}

/* A file of nothing but vertices is a cloud of points. */
static bool add_cloud(struct obj *obj) {
    struct builder *builder = obj->reader->builder;
    for (uint32_t point = 0, material = 0; point < builder_point_count(builder); point++) {
        bool has_color = point < obj->color_count && obj->colors[point].x != NO_COLOR;
        if (!builder_add_corner(
                builder,
                (struct corner){point, .color = has_color ? obj->colors[point] : vec3_all(1)}) ||
            !mtl_current_material(&obj->materials, has_color, &material) ||
            !builder_close_line(builder, material))
            return false;
    }
    return true;
}

static bool skip_statement(struct obj *obj, struct span keyword) {
    /* These say nothing about a surface's shape or colour. */
    static const char *const harmless[] = {"s",        "l",          "p",        "vp",  "mg",
                                           "usemap",   "maplib",     "bevel",    "lod", "c_interp",
                                           "d_interp", "shadow_obj", "trace_obj"};
    for (size_t index = 0; index < ARRAY_COUNT(harmless); index++)
        if (span_is(keyword, harmless[index]))
            return true;
    if (!obj_check_keyword(obj->reader, keyword))
        return false;
    if (!obj->has_warned_of_keyword)
        messages_add(obj->reader->messages, MESSAGE_WARNING, obj->reader->text.place,
                     "\"%.*s\" is not read; this and other unknown statements are skipped",
                     SPAN_ARGUMENTS(keyword));
    obj->has_warned_of_keyword = true;
    return true;
}

static bool read_statement(struct obj *obj, struct span keyword, struct span arguments) {
    if (span_is(keyword, "f"))
        return read_face(obj, arguments);
    if (span_is(keyword, "v"))
        return read_vertex(obj, arguments);
    if (span_is(keyword, "vn"))
        return read_normal(obj, arguments);
    if (span_is(keyword, "vt"))
        return read_coordinates(obj, arguments);
    if (span_is(keyword, "usemtl"))
        return mtl_select(&obj->materials, arguments);
    if (span_is(keyword, "o") || span_is(keyword, "g"))
        return read_names(obj, arguments, span_is(keyword, "o"));
    if (span_is(keyword, "mtllib"))
        return mtl_read_libraries(&obj->materials, arguments);
    if (builder_takes_lines(obj->reader->builder) &&
        (span_is(keyword, "l") || span_is(keyword, "p")))
        return read_thin(obj, arguments, span_is(keyword, "l"));
    return skip_statement(obj, keyword);
}

static bool read_statements(struct obj *obj) {
    struct reader *reader = obj->reader;
    struct span keyword, arguments;
    while (obj_next_statement(&reader->text, &keyword, &arguments)) {
        if (!read_statement(obj, keyword, arguments))
            return false;
        text_forget_read(&reader->text);
    }
    reader->text.place.line = 0;
    if (!obj->has_faces &&
        !builder_may_lack_faces(reader->builder, builder_point_count(reader->builder)))
        return READER_FAIL(reader,
                           "the file has no faces; points and lines have no surface" RADIUS_ADVICE);
    if (!obj->has_faces && builder_takes_lines(reader->builder) && !add_cloud(obj))
        return false;
    return mtl_apply(&obj->materials);
}

bool obj_read(struct reader *reader) {
    struct obj obj = {.reader = reader,
                      .materials = {.obj = reader},
                      .has_srgb_colors = is_from_writer_of_srgb(reader->text.rest)};
    bool is_read = read_statements(&obj);
    mtl_clear(&obj.materials);
    free(obj.object_name);
    free(obj.group_names);
    free(obj.normals);
    free(obj.colors);
    free(obj.coordinates);
    return is_read;
}
