/* The textures that a mesh file gives a material. Each multiplies one of the material's values. */
#ifndef GEOMETRY_MATERIAL_MAPS_H
#define GEOMETRY_MATERIAL_MAPS_H
#include "geometry/material/material.h"
#include "geometry/texture/texture.h"

enum map_kind {
    MAP_COLOR, /* acts through vertex_color_share, as vertex colours do */
    MAP_ALPHA,
    MAP_MIRROR,
    MAP_METAL,
    MAP_ROUGH,
    MAP_EMISSION,
    MAP_BUMP,
    MAP_NORMAL,
    MAP_KIND_COUNT
};

struct map {
    const struct texture *texture; /* NULL if the material has no such map */
    enum texture_wrap wrap[2];
    float transform[2][3]; /* by rows, from the mesh's texture coordinates to the picture's */
    int channel;           /* of a metal or roughness map */
    float strength;        /* of a bump or normal map */
};

struct material_maps {
    struct map maps[MAP_KIND_COUNT];
};

static inline struct map map_default(void) {
    return (struct map){.transform = {{1, 0, 0}, {0, 1, 0}}, .strength = 1};
}

#endif
