/* What the process that runs Assimp hands back: records, each a heading and then `size` bytes,
 * padded to a multiple of 8. Pictures and materials are numbered in the order that they come. */
#ifndef GEOMETRY_IMPORT_ASSIMP_RECORDS_H
#define GEOMETRY_IMPORT_ASSIMP_RECORDS_H
#include <stdio.h>

#include "geometry/import/common/material_spec.h"

enum import_format { IMPORT_GLTF, IMPORT_FBX, IMPORT_COLLADA, IMPORT_3DS };

enum record_kind {
    RECORD_ERROR,    /* struct error */
    RECORD_WARNING,  /* a string */
    RECORD_FILE,     /* the path of another file that was read */
    RECORD_Y_IS_UP,  /* nothing */
    RECORD_PICTURE,  /* the bytes of an image file */
    RECORD_MATERIAL, /* struct material_record */
    RECORD_VERTICES, /* struct vertex_record, repeated */
    RECORD_FACES     /* on the latest vertices: 32-bit numbers, as listed below */
};

/* After these, each face is its number of corners and then their vertices. */
enum { FACES_MATERIAL, FACES_HAVE_COLORS, FACES_FIRST };

enum { RECORD_NAME_CAPACITY = 1100, NO_PICTURE = -1 };

struct record_heading {
    uint64_t kind, size;
};

struct material_record {
    struct material_spec spec; /* without its maps' names and bytes */
    char names[MAP_KIND_COUNT][RECORD_NAME_CAPACITY];
    int64_t pictures[MAP_KIND_COUNT];
};

struct vertex_record {
    double point[3];
    vec3 normal, color;
    float coordinates[2];
};

static inline size_t record_padding(size_t size) {
    return -size % 8;
}

/* A failure stays in the stream's error flag. */
static inline void record_write(FILE *stream, enum record_kind kind, const void *bytes,
                                size_t size) {
    (void)fwrite(&(struct record_heading){kind, size}, sizeof(struct record_heading), 1, stream);
    (void)fwrite(bytes, 1, size, stream);
    (void)fwrite(&(uint64_t){0}, 1, record_padding(size), stream);
}
#endif
