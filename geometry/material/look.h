/* An object's own word on the materials of its mesh. */
#ifndef GEOMETRY_MATERIAL_LOOK_H
#define GEOMETRY_MATERIAL_LOOK_H

#include "geometry/material/material.h"

enum { ALPHA_INDEX = 3 };

/* What an object lays over its mesh's materials. A negative number leaves the mesh's own. */
struct look {
    float color[4];    /* R G B alpha */
    vec3 filtered_out; /* 1 - tint */
    vec3 light;        /* with its intensity applied */
    vec3 mirror, filter;
    bool is_unlit, is_thin;
    unsigned visibility; /* of enum visibility */
    bool is_metal_rough; /* never with a mirror */
    float rough, glass_index, translucent;
    float metal, ior, clearcoat, clearcoat_rough, sheen_rough;
    vec3 sheen, absorption;
    /* How much of the mesh's own colour shows through `color` on the way to or from a -1. Always 0
     * for a mesh of one colour, where `color` is the finished blend. */
    float own_color_share[4];
    /* A file's animation gives the one material of a mesh anew, and the rest is laid over that. */
    bool has_base;
    struct material base;
};

struct material look_apply(const struct look *look, struct material material);

#endif
