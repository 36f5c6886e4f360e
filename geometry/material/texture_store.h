/* The textures of one mesh file, each decoded once, and the maps that point to them. */
#ifndef GEOMETRY_MATERIAL_TEXTURE_STORE_H
#define GEOMETRY_MATERIAL_TEXTURE_STORE_H
#include "geometry/base/inputs.h"
#include "geometry/base/messages.h"
#include "geometry/material/maps.h"

/* All of it is borrowed until the store is loaded. */
struct texture_request {
    const char *name;   /* as the mesh file gives it */
    struct span bytes;  /* of a picture inside the mesh file; else empty */
    struct place place; /* of the name; its file's folder is where the search begins */
    struct texture_options options;
};

struct texture_store;

/* With `material_count` zeroed sets of maps. NULL if memory runs out. */
struct texture_store *texture_store_create(size_t material_count);
void texture_store_destroy(struct texture_store *store); /* accepts NULL */
struct material_maps *texture_store_maps(struct texture_store *store, size_t material);

/* Loading will set `*texture`, to NULL if the picture cannot be had. False if memory runs out. */
bool texture_store_request(struct texture_store *store, struct texture_request request,
                           const struct texture **texture);
/* Decodes on all threads. A picture that is missing or unreadable gets one warning. */
bool texture_store_load(struct texture_store *store, struct inputs *inputs,
                        struct messages *messages, struct error *err);
#endif
