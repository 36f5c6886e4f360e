#include "geometry/import/assimp/import.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/inputs.h"
#include "geometry/import/assimp/isolation.h"

struct import {
    struct reader *reader;
    struct span *pictures;
    struct material_spec
        *specs; /* all come before any is used, so they stay in place from then on */
    size_t picture_count, picture_capacity, spec_count, spec_capacity;
    struct material_spec_list used_specs;
    const struct vertex_record *vertices;
    size_t vertex_count;
};

static bool add_picture(struct import *import, struct span bytes) {
    if (!ARRAY_RESERVE(import->pictures, import->picture_capacity, import->picture_count + 1))
        return error_out_of_memory(import->reader->err);
    import->pictures[import->picture_count++] = bytes;
    return true;
}

static bool add_material(struct import *import, const struct material_record *record) {
    if (!ARRAY_RESERVE(import->specs, import->spec_capacity, import->spec_count + 1))
        return error_out_of_memory(import->reader->err);
    struct material_spec *spec = &import->specs[import->spec_count++];
    *spec = record->spec;
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++) {
        struct map_spec *map = &spec->maps[kind];
        if (!*record->names[kind])
            continue;
        map->place = import->reader->text.place;
        if ((uint64_t)record->pictures[kind] < import->picture_count)
            map->bytes = import->pictures[record->pictures[kind]];
        map->name = strndup(record->names[kind], RECORD_NAME_CAPACITY);
        if (!map->name)
            return error_out_of_memory(import->reader->err);
    }
    return true;
}

static bool add_corner(struct import *import, uint32_t index) {
    struct reader *reader = import->reader;
    if (index >= import->vertex_count)
        return READER_FAIL(reader, "a face uses vertex %u of %zu", index, import->vertex_count);
    const struct vertex_record *vertex = &import->vertices[index];
    if (!isfinite(vertex->point[0] + vertex->point[1] + vertex->point[2]))
        return READER_FAIL(reader, "a vertex has a coordinate that is not finite");
    struct corner corner = {
        0, vertex->normal, vertex->color, {vertex->coordinates[0], vertex->coordinates[1]}};
    return builder_share_point(reader->builder, vertex->point, &corner.point) &&
           builder_add_corner(reader->builder, corner);
}

static bool add_faces(struct import *import, const uint32_t *numbers, size_t count) {
    struct builder *builder = import->reader->builder;
    uint32_t material = 0;
    if (count == FACES_FIRST)
        return true;
    if (numbers[FACES_MATERIAL] >= import->spec_count)
        return READER_FAIL(import->reader, "a mesh uses a material that the file lacks");
    if (!material_spec_use(&import->specs[numbers[FACES_MATERIAL]], &import->used_specs, builder,
                           numbers[FACES_HAVE_COLORS], &material))
        return false;
    for (size_t place = FACES_FIRST; place < count;) {
        for (uint32_t left = numbers[place++]; left > 0 && place < count; left--)
            if (!add_corner(import, numbers[place++]))
                return false;
        if (!builder_close_polygon(builder, material))
            return false;
    }
    return true;
}

static bool take_record(struct import *import, uint64_t kind, const void *bytes, size_t size) {
    struct reader *reader = import->reader;
    switch (kind) {
    case RECORD_ERROR:
        *reader->err = *(const struct error *)bytes;
        return false;
    case RECORD_WARNING:
        messages_add(reader->messages, MESSAGE_WARNING, reader->text.place, "%s",
                     (const char *)bytes);
        return true;
    case RECORD_FILE:
        inputs_note_file(bytes);
        return true;
    case RECORD_Y_IS_UP:
        builder_note_y_is_up(reader->builder);
        return true;
    case RECORD_PICTURE:
        return add_picture(import, (struct span){bytes, (const char *)bytes + size});
    case RECORD_MATERIAL:
        return add_material(import, bytes);
    case RECORD_VERTICES:
        import->vertices = bytes;
        import->vertex_count = size / sizeof *import->vertices;
        return true;
    default:
        return add_faces(import, bytes, size / sizeof(uint32_t));
    }
}

static bool take_records(struct import *import, struct span rest) {
    while (span_length(rest) > 0) {
        const struct record_heading *heading = (const void *)rest.begin;
        if (!take_record(import, heading->kind, heading + 1, heading->size))
            return false;
        rest.begin += sizeof *heading + heading->size + record_padding(heading->size);
    }
    if (import->used_specs.count == 0)
        return READER_FAIL(import->reader,
                           "the file has no faces; points and lines have no surface");
    return material_spec_list_finish(&import->used_specs, import->reader);
}

static bool import_as(struct reader *reader, enum import_format format) {
    struct span records;
    if (!isolation_run(reader, format, &records))
        return false;
    text_close(&reader->text);
    struct import import = {.reader = reader};
    bool is_read = take_records(&import, records);
    for (size_t index = 0; index < import.spec_count; index++)
        material_spec_clear(&import.specs[index]);
    free(import.specs);
    free(import.pictures);
    isolation_release(records);
    return is_read;
}

bool import_gltf(struct reader *reader) {
    return import_as(reader, IMPORT_GLTF);
}

bool import_fbx(struct reader *reader) {
    return import_as(reader, IMPORT_FBX);
}

bool import_collada(struct reader *reader) {
    return import_as(reader, IMPORT_COLLADA);
}

bool import_3ds(struct reader *reader) {
    return import_as(reader, IMPORT_3DS);
}
