#include "geometry/script/objects.h"

#include <assert.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "geometry/base/path.h"
#include "geometry/import/sequence/listing.h"
#include "geometry/motion/motion.h"
#include "geometry/script/numbers.h"
#include "geometry/script/sets.h"

enum { MAX_NAME_BYTES = 255, LAST_CODE_POINT = 0x10FFFF };

bool objects_is_valid_name(struct span name) {
    wchar_t letters[MAX_NAME_BYTES + 1] = {0};
    char bytes[MAX_NAME_BYTES], *from = bytes, *to = (char *)letters;
    size_t left = span_length(name), room = sizeof letters;
    if (left == 0 || left > MAX_NAME_BYTES)
        return false;
    memcpy(bytes, name.begin, left);
    iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)converter == -1)
        return false;
    (void)iconv(converter, &from, &left, &to, &room);
    (void)iconv_close(converter);
    /* glibc lets larger numbers through, which JSON does not. */
    for (const wchar_t *letter = letters; *letter; letter++)
        if (*letter > LAST_CODE_POINT)
            return false;
    return left == 0;
}

bool objects_check_name(struct reader *reader, struct span name) {
    return objects_is_valid_name(name) ||
           READER_FAIL(reader, "a name must be UTF-8 text of at most %d bytes", MAX_NAME_BYTES);
}

struct movie_object *objects_find(const struct reader *reader, struct span name) {
    uint32_t index = 0;
    return names_find(&reader->object_names, name, &index) ? &reader->movie->objects[index] : NULL;
}

static bool append(struct reader *reader, struct span name) {
    struct movie *movie = reader->movie;
    if (movie->object_count == OBJECTS_MAX_COUNT)
        return READER_FAIL(reader, "a movie may have at most %d objects", OBJECTS_MAX_COUNT);
    if (!ARRAY_RESERVE(movie->objects, reader->object_capacity, (size_t)movie->object_count + 1))
        return error_out_of_memory(reader->err);
    assert(movie->objects);
    reader->object = &movie->objects[movie->object_count++];
    *reader->object = (struct movie_object){.name = strndup(name.begin, span_length(name)),
                                            .file = reader->text.place.file,
                                            .line = reader->text.place.line,
                                            .kind = OBJECT_POINT,
                                            .motion = motion_create()};
    reader->is_kind_unknown = true;
    return (reader->object->name && reader->object->motion) || error_out_of_memory(reader->err);
}

bool objects_define(struct reader *reader, struct span name) {
    const struct movie_object *namesake = objects_find(reader, name);
    if (namesake && !sets_is_camera(reader, namesake))
        return READER_FAIL(reader, "line %zu%s%s already defines an object named '%s'",
                           namesake->line, namesake->file == reader->text.place.file ? "" : " of ",
                           namesake->file == reader->text.place.file ? "" : namesake->file,
                           namesake->name);
    return objects_check_name(reader, name) && append(reader, name) &&
           (names_add(&reader->object_names, name, reader_object_index(reader)) ||
            error_out_of_memory(reader->err));
}

static void offer_objects(struct nearest *nearest, const struct movie *movie, uint32_t count) {
    assert(movie->objects || !count);
    for (uint32_t index = 0; index < count; index++)
        nearest_offer(nearest, movie->objects[index].name);
}

struct movie_object *objects_require(struct reader *reader, struct nearest nearest) {
    struct movie_object *object = objects_find(reader, nearest.typed);
    if (object)
        return object;
    offer_objects(&nearest, reader->movie, reader->movie->object_count);
    (void)READER_FAIL(reader, "no object is named '%.*s'%s", SPAN_ARGUMENTS(nearest.typed),
                      nearest.hint);
    return NULL;
}

static bool reopen(struct reader *reader, struct span name) {
    reader->object = objects_find(reader, name);
    if (reader->object)
        return true;
    struct nearest nearest = nearest_start(name);
    offer_objects(&nearest, reader->movie, reader->movie->object_count);
    return READER_FAIL(reader,
                       "no earlier object is named '%.*s', and a new one needs a prototype%s",
                       SPAN_ARGUMENTS(name), nearest.hint);
}

static bool fail_to_find(struct reader *reader, struct span name, const char *path, int code) {
    char reason[128];
    struct nearest file = nearest_file(path);
    if (code != ENOENT || memchr(name.begin, '.', span_length(name)))
        return READER_FAIL(reader, "cannot read the mesh file '%s': %s%s", path,
                           strerror_r(code, reason, sizeof reason), file.hint);
    struct nearest nearest = nearest_start(name);
    for (enum prototype prototype = 0; prototype < PROTOTYPE_COUNT; prototype++)
        nearest_offer(&nearest, prototype_name(prototype));
    nearest_offer(&nearest, "point");
    nearest_offer(&nearest, "camera");
    nearest_offer(&nearest, "polygon");
    offer_objects(&nearest, reader->movie, reader->movie->object_count - 1);
    return READER_FAIL(reader, "'%.*s' is not a prototype, an earlier object or a mesh file%s",
                       SPAN_ARGUMENTS(name), *nearest.hint ? nearest.hint : file.hint);
}

static bool use_mesh_file(struct reader *reader, struct span name) {
    char *path = path_resolve(reader->text.place.file, name);
    if (!path)
        return error_out_of_memory(reader->err);
    inputs_announce(reader->inputs, path);
    bool is_used = !listing_is_numbered(path) && access(path, R_OK) != 0
                       ? fail_to_find(reader, name, path, errno)
                       : mesh_list_add_file(&reader->meshes, path, &reader->object->mesh_index) ||
                             error_out_of_memory(reader->err);
    free(path);
    return is_used;
}

static bool use_polygon(struct reader *reader, struct polygon polygon) {
    polygon.object_index = reader_object_index(reader);
    struct polygon *kept = reader_keep(reader, &polygon, sizeof polygon);
    return kept && (mesh_list_add_polygon(&reader->meshes, kept, &reader->object->mesh_index) ||
                    error_out_of_memory(reader->err));
}

static bool find_prototype(struct reader *reader, struct span name, enum object_kind *kind) {
    struct movie_object *object = reader->object;
    for (enum prototype prototype = 0; prototype < PROTOTYPE_COUNT; prototype++)
        if (span_is(name, prototype_name(prototype)))
            return mesh_list_add_prototype(&reader->meshes, prototype, &object->mesh_index) ||
                   error_out_of_memory(reader->err);
    if (span_is(name, "point") || span_is(name, "camera")) {
        *kind = span_is(name, "point") ? OBJECT_POINT : OBJECT_CAMERA;
        return true;
    }
    if (span_is(name, "polygon"))
        return use_polygon(reader,
                           (struct polygon){.parts[POLYGON_POINTS].place = reader->text.place});
    const struct movie_object *lender = objects_find(reader, name);
    if (!lender || lender == object)
        return use_mesh_file(reader, name);
    *kind = lender->kind;
    object->mesh_index = lender->mesh_index;
    object->detail = lender->detail;
    object->motion->lender = lender->motion;
    lender->motion->is_lender = true;
    return true;
}

/* After any error, a point may be an object whose prototype was wrong. */
static void trust_kind(struct reader *reader) {
    reader->is_kind_unknown =
        reader->messages->error_count > 0 && reader->object->kind == OBJECT_POINT;
}

bool objects_set_prototype(struct reader *reader, struct span name) {
    enum object_kind kind = OBJECT_SURFACE;
    if (!find_prototype(reader, name, &kind))
        return false;
    reader->object->kind = kind;
    trust_kind(reader);
    return true;
}

static bool read_name_and_prototype(struct reader *reader) {
    struct span name = span_trim(reader->rest), prototype;
    /* A classic name may hold spaces, and is not to be taken for a new name and a prototype. */
    if (objects_find(reader, name))
        reader->rest.begin = reader->rest.end;
    else if (!reader_take_name(reader, &name))
        return false;
    if (span_length(reader_peek_word(reader)) > 0)
        return reader_take_last_name(reader, &prototype) && objects_define(reader, name) &&
               objects_set_prototype(reader, prototype);
    if (!reopen(reader, name))
        return false;
    trust_kind(reader);
    return true;
}

/* After an error a nameless object takes the lines below, so that their own errors are found. */
bool objects_read(struct reader *reader) {
    reader->object = NULL;
    reader->part = NULL;
    if (read_name_and_prototype(reader))
        return true;
    if (!reader->object && reader->err->kind == ERROR_INPUT)
        (void)append(reader, span_of("?"));
    return false;
}

/* A copy of a polygon gets one of its own when it changes any part. */
static bool read_polygon_part(struct reader *reader, enum polygon_part part, const char *usage) {
    struct number_list list;
    struct polygon *polygon = reader->object->kind == OBJECT_SURFACE
                                  ? mesh_list_polygon(&reader->meshes, reader->object->mesh_index)
                                  : NULL;
    if (!polygon && !reader->is_kind_unknown)
        return READER_FAIL(reader, "%s is only for an object whose prototype is 'polygon'%s", usage,
                           part == POLYGON_COLORS ? "; did you mean 'color'?" : "");
    if (polygon && polygon->object_index != reader_object_index(reader)) {
        if (!use_polygon(reader, *polygon))
            return false;
        polygon = mesh_list_polygon(&reader->meshes, reader->object->mesh_index);
    }
    bool is_read = numbers_read_list(reader, 3, usage, &list);
    for (size_t index = 0; is_read && part == POLYGON_COLORS && index < list.count; index++)
        is_read = numbers_check_attribute(reader, ATTRIBUTE_COLOR, list.values[index]);
    if (polygon && is_read) {
        polygon->parts[part].triples = list.values;
        polygon->parts[part].count = list.count / 3;
        polygon->parts[part].place = reader->text.place;
    } else if (polygon) {
        polygon->is_spoilt = true;
    }
    return is_read;
}

bool objects_read_points(struct reader *reader) {
    return read_polygon_part(reader, POLYGON_POINTS, "'points X Y Z ...'");
}

bool objects_read_colors(struct reader *reader) {
    return read_polygon_part(reader, POLYGON_COLORS, "'colors R G B ...'");
}

bool objects_read_normals(struct reader *reader) {
    return read_polygon_part(reader, POLYGON_NORMALS, "'normals X Y Z ...'");
}
