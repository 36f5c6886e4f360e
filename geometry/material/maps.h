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
    /* If `follows_metal`, then `mirror` comes from the colour, metal and roughness of each spot,
     * for as long as it is `own_mirror`, which is to say that no script has set it. */
    bool follows_metal;
    float metal;
    vec3 own_mirror;
};

static inline struct map map_default(void) {
    return (struct map){.transform = {{1, 0, 0}, {0, 1, 0}}, .strength = 1};
}

/* Splits the base colour in `color` between `color` and `mirror`. Metal mirrors in the base colour
 * and has no diffuse part. Other matter mirrors 4%, which is dropped as the surface gets so rough
 * that the lobe looks diffuse, because a surface without one renders much faster. */
static inline void material_set_metal(struct material *material, float metal) {
    float sheen = 0.04f * (1 - float_ramp(material->rough, 0.3f, 0.5f));
    material->mirror = vec3_blend(vec3_all(sheen), material->color, metal);
    float diffuse_share = (1 - metal) * (1 - sheen), left = 1 - vec3_largest(material->mirror);
    material->color =
        vec3_scale(material->color, left > 0 ? float_min(diffuse_share / left, 1) : 0);
}
#endif
