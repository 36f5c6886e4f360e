/* How a surface reflects, transmits and emits. All colours are linear, and all shares are 0..1.
 *
 * From the top: sheen, clear coat, and then a mix of mirror, metal, glass and paint. Paint is
 * diffuse, under a Fresnel coat if the material is glTF's metal-roughness model. */
#ifndef GEOMETRY_MATERIAL_MATERIAL_H
#define GEOMETRY_MATERIAL_MATERIAL_H

#include "geometry/base/vector.h"
#include "geometry/material/visibility.h"

#define USUAL_IOR 1.5f         /* window glass and most plastics, and the default in glTF */
#define MAX_IOR 10.0f          /* four times diamond's */
#define USUAL_SHEEN_ROUGH 0.5f /* Blender's default */

struct material_maps;

/* A node, group or solid of a file, and those around it. */
struct group {
    const char *name;
    const struct group *outer; /* or NULL */
};

struct material {
    vec3 color; /* diffuse reflectance, that of metal seen head on, and the tint of glass */
    vec3 vertex_color_share; /* per channel, 1 where the mesh's vertex colours and a colour map
                                multiply `color` */
    vec3 tint;          /* what a script has multiplied `color` by, for pictures that replace it */
    float alpha;        /* opacity */
    vec3 emission;      /* radiance from the front side */
    vec3 mirror;        /* a specular reflectance that is the same at every angle */
    float rough;        /* GGX alpha is its square */
    float ior;          /* of the coat, and of glass */
    float transmission; /* the share of what is not metal that is glass */
    vec3 absorption;    /* inside glass, for each unit of distance */
    float translucent;  /* share of the diffuse light that leaves by the other side */
    vec3 filter;        /* tinted light that passes straight through; black for none */
    float metal;
    float specular;      /* the strength of the coat (KHR_materials_specular) */
    vec3 specular_color; /* its tint seen head on, which may exceed 1 */
    float clearcoat, clearcoat_rough;
    vec3 sheen;
    float sheen_rough;
    bool is_metal_rough;   /* paint has a coat; `color` tints solid glass once, not at each face */
    bool is_burley;        /* paint is as bright as in Blender 3, where its coat does not dim it */
    bool is_single_bounce; /* rough metal and mirror lose the light that a second facet meets */
    bool is_thin;          /* its glass is a wall of no thickness */
    bool is_unlit;         /* shows `color` as it is, and takes no part in radiosity */
    bool emits_behind;     /* as well as from the front */
    bool has_vertex_alpha; /* which multiplies `alpha` */
    float vertex_cutoff; /* if above 0, that times the map's alpha is 1 from here up, and 0 below */
    unsigned visibility; /* of enum visibility */
    unsigned map_kinds;  /* a bit for each enum map_kind that acts */
    const struct material_maps *maps; /* borrowed from the mesh; NULL if it has none */
    const char *name; /* in its file, or NULL. This and the next are borrowed from the asset. */
    const struct group *groups; /* those that a script names, of all that its faces are in */
};

static inline struct material material_default(void) {
    return (struct material){.color = vec3_all(0.8f),
                             .tint = vec3_all(1),
                             .alpha = 1,
                             .ior = USUAL_IOR,
                             .specular = 1,
                             .specular_color = vec3_all(1)};
}

/* Beer's law, from the colour that is left after a distance. The bounds keep the result finite: a
 * millionth is as good as black. */
static inline vec3 material_absorption(vec3 left, float distance) {
    vec3 absorption;
    for (int channel = 0; channel < 3; channel++)
        absorption.axis[channel] =
            logf(1 / float_max(left.axis[channel], 1e-6f)) / float_max(distance, 1e-12f);
    return absorption;
}

#endif
