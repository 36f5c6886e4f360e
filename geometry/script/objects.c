#include "geometry/script/objects.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "geometry/base/path.h"
#include "geometry/motion/motion.h"
#include "geometry/script/nearest.h"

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

static bool check_new_name(struct reader *reader, struct span name) {
    uint32_t index = 0;
    if (!objects_is_valid_name(name))
        return READER_FAIL(reader, "a name must be UTF-8 text of at most %d bytes", MAX_NAME_BYTES);
    if (names_find(&reader->object_names, name, &index))
        return READER_FAIL(reader, "line %zu already defines an object named '%s'",
                           reader->movie->objects[index].line, reader->movie->objects[index].name);
    return true;
}

bool objects_define(struct reader *reader, struct span name) {
    struct movie *movie = reader->movie;
    if (!check_new_name(reader, name))
        return false;
    if (movie->object_count == OBJECTS_MAX_COUNT)
        return READER_FAIL(reader, "a movie may have at most %d objects", OBJECTS_MAX_COUNT);
    if (!ARRAY_RESERVE(movie->objects, reader->object_capacity, (size_t)movie->object_count + 1))
        return error_out_of_memory(reader->err);
    uint32_t index = movie->object_count++;
    reader->object = &movie->objects[index];
    *reader->object = (struct movie_object){.name = strndup(name.begin, span_length(name)),
                                            .line = reader->text.place.line,
                                            .kind = OBJECT_SURFACE,
                                            .motion = motion_create()};
    return (reader->object->name && reader->object->motion &&
            names_add(&reader->object_names, name, index)) ||
           error_out_of_memory(reader->err);
}

static void offer_objects(struct nearest *nearest, const struct movie *movie, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        nearest_offer(nearest, movie->objects[index].name);
}

bool objects_reopen(struct reader *reader, struct span name) {
    uint32_t index = 0;
    if (names_find(&reader->object_names, name, &index)) {
        reader->object = &reader->movie->objects[index];
        return true;
    }
    struct nearest nearest = nearest_start(name);
    offer_objects(&nearest, reader->movie, reader->movie->object_count);
    return READER_FAIL(reader,
                       "no earlier object is named '%.*s', and a new one needs a prototype%s",
                       SPAN_ARGUMENTS(name), nearest.hint);
}

static bool fail_to_find(struct reader *reader, struct span name, const char *path, int code) {
    char reason[128];
    if (code != ENOENT || memchr(name.begin, '.', span_length(name)))
        return READER_FAIL(reader, "cannot read the mesh file '%s': %s", path,
                           strerror_r(code, reason, sizeof reason));
    struct nearest nearest = nearest_start(name);
    for (enum prototype prototype = 0; prototype < PROTOTYPE_COUNT; prototype++)
        nearest_offer(&nearest, prototype_name(prototype));
    nearest_offer(&nearest, "point");
    nearest_offer(&nearest, "camera");
    offer_objects(&nearest, reader->movie, reader->movie->object_count - 1);
    return READER_FAIL(reader, "'%.*s' is not a prototype, an earlier object or a mesh file%s",
                       SPAN_ARGUMENTS(name), nearest.hint);
}

static bool use_mesh_file(struct reader *reader, struct span name) {
    char *path = path_resolve(reader->text.place.file, name);
    if (!path)
        return error_out_of_memory(reader->err);
    bool is_used = access(path, R_OK) != 0
                       ? fail_to_find(reader, name, path, errno)
                       : mesh_list_add_file(&reader->meshes, path, &reader->object->mesh_index) ||
                             error_out_of_memory(reader->err);
    free(path);
    return is_used;
}

bool objects_set_prototype(struct reader *reader, struct span name) {
    struct movie_object *object = reader->object;
    for (enum prototype prototype = 0; prototype < PROTOTYPE_COUNT; prototype++)
        if (span_is(name, prototype_name(prototype)))
            return mesh_list_add_prototype(&reader->meshes, prototype, &object->mesh_index) ||
                   error_out_of_memory(reader->err);
    if (span_is(name, "point") || span_is(name, "camera")) {
        object->kind = span_is(name, "point") ? OBJECT_POINT : OBJECT_CAMERA;
        return true;
    }
    if (span_is(name, "polygon"))
        return reader_refuse(reader, "the prototype 'polygon'");
    uint32_t index = 0;
    if (!names_find(&reader->object_names, name, &index) ||
        &reader->movie->objects[index] == object)
        return use_mesh_file(reader, name);
    const struct movie_object *lender = &reader->movie->objects[index];
    object->kind = lender->kind;
    object->mesh_index = lender->mesh_index;
    object->motion->lender = lender->motion;
    return true;
}
