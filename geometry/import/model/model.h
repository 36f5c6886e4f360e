/* A model file made ready to be placed: its parts, each of which is one object to the renderer.
 *
 * Whatever moves together is merged into one mesh, so a still room is a single part. A mesh that
 * several nodes share is made once, and a part of each. */
#ifndef GEOMETRY_IMPORT_MODEL_MODEL_H
#define GEOMETRY_IMPORT_MODEL_MODEL_H
#include "geometry/import/model/deformer.h"

enum part_kind { PART_SURFACE, PART_LAMP, PART_CAMERA };

struct model_part {
    enum part_kind kind;
    uint32_t index;   /* of its mesh in the model, or its lamp or camera in the asset */
    const char *name; /* of a lamp's or a camera's node; else empty */
    uint32_t anchor;  /* the node that it moves with, or ASSET_NONE */
    struct transform to_anchor;
    uint32_t shown_with;        /* the node that it comes and goes with, or ASSET_NONE */
    uint32_t material_index;    /* in the asset, if clips drive its only material; or ASSET_NONE */
    const struct group *groups; /* of all its faces, besides those of their materials */
    struct deformer *deformer;  /* owned; or NULL */
};

/* What any object does with the file. All else can be settled once. */
struct model_uses {
    bool plays, morphs;
};

struct model {
    struct asset *asset; /* borrowed */
    struct clips clips;
    struct model_part *parts; /* surfaces first, beginning with the first mesh */
    struct mesh **meshes;     /* owned, but for any that the caller takes and sets to NULL */
    size_t part_count, mesh_count;
};

/* Reads the asset's textures, and frees what is no longer needed of it. A file of only cameras and
 * lamps has no mesh. On failure fills err and returns NULL. */
struct model *model_create(struct asset *asset, struct model_uses uses, struct inputs *inputs,
                           struct messages *messages, struct error *err);
void model_destroy(struct model *model); /* accepts NULL */
#endif
