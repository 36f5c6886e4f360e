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
    MAP_SPECULAR,
    MAP_SPECULAR_COLOR,
    MAP_CLEARCOAT,
    MAP_CLEARCOAT_ROUGH,
    MAP_SHEEN,
    MAP_SHEEN_ROUGH,
    MAP_TRANSMISSION,
    MAP_EMISSION,
    MAP_BUMP,
    MAP_NORMAL,
    MAP_CLEARCOAT_NORMAL,
    MAP_KIND_COUNT
};

enum { MAP_CHANNEL_RED, MAP_CHANNEL_GREEN, MAP_CHANNEL_BLUE, MAP_CHANNEL_ALPHA, MAP_CHANNEL_COUNT };

struct map {
    const struct texture *texture; /* NULL if the material has no such map */
    enum texture_wrap wrap[2];
    int coordinate_set;    /* which of the mesh's it uses, from 0 */
    float transform[2][3]; /* by rows, from the mesh's texture coordinates to the picture's */
    int channel;           /* of a map that gives one number */
    bool is_gloss;         /* a map of roughness that multiplies 1 - roughness */
    float strength;        /* of a bump or normal map */
};

struct material_maps {
    struct map maps[MAP_KIND_COUNT];
};

static inline struct map map_default(void) {
    return (struct map){.transform = {{1, 0, 0}, {0, 1, 0}}, .strength = 1};
}

/* NULL if the material has no such map, or a script has overridden it. */
static inline const struct map *material_map(const struct material *material, enum map_kind kind) {
    return material->map_kinds & 1u << kind ? &material->maps->maps[kind] : NULL;
}

#endif
