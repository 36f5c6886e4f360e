/* What the process that runs Assimp hands back: records, each a heading and then `size` bytes,
 * padded to a multiple of 8. Things of each kind are numbered in the order that they come, and
 * come before what refers to them, but for the node of a joint. */
#ifndef GEOMETRY_IMPORT_ASSIMP_RECORDS_H
#define GEOMETRY_IMPORT_ASSIMP_RECORDS_H
#include <stdio.h>

#include "geometry/import/common/asset.h"
#include "geometry/import/common/material_spec.h"

/* Assimp reads only version 1 of glTF. */
enum import_format { IMPORT_GLTF, IMPORT_FBX, IMPORT_COLLADA, IMPORT_3DS };

enum record_kind {
    RECORD_ERROR,      /* struct error */
    RECORD_WARNING,    /* a string */
    RECORD_NOTE,       /* likewise */
    RECORD_FILE,       /* the path of another file that was read */
    RECORD_NAMED_FILE, /* the name that the model gives for a picture */
    RECORD_Y_IS_UP,    /* nothing */
    RECORD_PICTURE,    /* the bytes of an image file */
    RECORD_MATERIAL,   /* struct material_record */
    RECORD_PART_NAME,  /* of a material */
    RECORD_MESH,       /* struct mesh_record, then each struct asset_vertex */
    RECORD_FACES,      /* of the latest mesh, as in struct asset_mesh */
    RECORD_JOINT,      /* of the latest mesh: struct joint_record, then each struct asset_weight */
    RECORD_MORPH,      /* of the latest mesh: its weight as a double, then its name */
    RECORD_POSITION_SHIFTS, /* of the latest morph: a vec3 for each vertex */
    RECORD_NORMAL_SHIFTS,   /* likewise */
    RECORD_CAMERA,          /* struct asset_camera */
    RECORD_LAMP,            /* struct asset_lamp */
    RECORD_NODE,            /* struct node_record, then its name */
    RECORD_NODE_MESHES,     /* of the latest node: 32-bit indices */
    RECORD_CLIP,            /* its seconds as a double, then its name */
    RECORD_CHANNEL, /* of the latest clip: struct channel_record, then its times and its values */
    RECORD_KIND_COUNT
};

enum { RECORD_NAME_CAPACITY = 1100 /* Assimp's strings hold 1024 bytes */, NO_PICTURE = -1 };

struct record_heading {
    uint64_t kind, size;
};

struct material_record {
    struct material_spec spec; /* its pointers mean nothing */
    char names[MAP_KIND_COUNT][RECORD_NAME_CAPACITY];
    int64_t pictures[MAP_KIND_COUNT];
};

struct mesh_record {
    uint32_t material_index, has_colors;
};

struct joint_record {
    struct transform inverse_bind;
    uint64_t node_index;
};

struct node_record {
    struct transform to_parent;
    struct asset_placement rest;
    uint32_t parent_index, camera_index, lamp_index, is_hidden;
};

struct channel_record {
    uint32_t target, index, interpolation, width;
};

/* Whether its numbers are possible. */
bool records_accept_camera(const struct asset_camera *camera);
bool records_accept_lamp(const struct asset_lamp *lamp);

/* A record of two parts: `head` and then `tail`. A failure stays in the stream's error flag. */
void records_write_parts(FILE *stream, enum record_kind kind, const void *head, size_t head_size,
                         const void *tail, size_t tail_size);
void records_write(FILE *stream, enum record_kind kind, const void *bytes, size_t size);

/* Fills an empty asset, which then points into the records; they must be aligned to 8 bytes. A
 * damaged file may have made the child write anything, so no size, index or string is trusted. */
bool records_read(struct reader *reader, struct span records, struct asset *asset);
#endif
