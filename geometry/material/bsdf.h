/* A material, split into the shares of light that take each way. lobes.h turns it toward a ray. */
#ifndef GEOMETRY_MATERIAL_BSDF_H
#define GEOMETRY_MATERIAL_BSDF_H

#include <stdint.h>

#include "geometry/material/material.h"

/* What differs from spot to spot. */
enum variation {
    VARIES_COLOR = 1, /* by a map; vertex colours do not count */
    VARIES_ALPHA = 2,
    VARIES_MIRROR = 4, /* anything about a specular lobe or a layer */
    VARIES_EMISSION = 8,
    VARIES_NORMAL = 16
};

struct posed_beam;
struct glass_body;

struct bsdf {
    const struct bsdf *plain;      /* the instance's own, of which this may be a textured copy */
    unsigned variations;           /* of enum variation: what maps change from spot to spot */
    const struct posed_beam *beam; /* NULL unless its light is shaped */
    const struct glass_body *body; /* NULL unless it is glass that may meet other glass */
    bool only_shows;               /* its emission lights nothing */
    bool is_changing;              /* something about its object does, at some time */
    uint8_t visibility;            /* of enum visibility */
    bool may_hold_lamps;           /* solid glass, in a scene with a lamp inside some */
    bool is_unlit;
    bool emits_behind; /* the same as from the front */
    bool lets_through; /* any shadow ray, somewhere */
    bool is_pane;      /* smooth glass so thin that rays, shadow rays too, pass it unbent */
    bool is_thin;
    bool is_burley, is_single_bounce; /* as in struct material */
    bool is_veil;  /* all that pass one follows of it goes straight through, by alpha or filter */
    bool is_matte; /* it has no lobe but diffuse ones, and none that goes straight through */
    bool is_specular; /* pass one follows some of its light on, as bsdf_fold leaves it */
    bool is_sharp;    /* a smooth mirror, metal or glass, which shows an image */
    vec3 diffuse;     /* reflected plus transmitted, before the layers take their share */
    vec3 vertex_color_share;
    vec3 emission, emission_in_air;
    float immersion; /* 1 - 1 / n^2, for the glass that it shines within */
    float opacity;
    /* The layers. `coat` is the share of paint; its reflectances are for a whole one. */
    float coat, coat_grazing;
    vec3 coat_head_on;
    float clearcoat, clearcoat_roughness;
    vec3 clearcoat_bump; /* what its own normal map adds to the smooth normal */
    vec3 sheen;
    float sheen_roughness;
    /* The fields from here on decide where the rays of pass one go. */
    vec3 mirror, metal_color, glass_tint;
    vec3 absorption, outer_absorption; /* behind its front, and before it */
    float metal, glass, ior;
    float translucent; /* share of `diffuse` that is transmitted */
    vec3 filter;       /* passes straight on */
    float through;     /* the mean of that */
    float roughness;   /* GGX alpha, like the other two; 0 is smooth */
    float thrown;      /* the share of its base lobe that photons take on, straight from a lamp */
    float followed;    /* the share of mirror and metal that pass one follows */
};

/* Where there are maps, from their means. Leaves `plain` and `beam` to the caller. */
struct bsdf bsdf_from_material(const struct material *material, unsigned variations,
                               bool is_thin_slab);
/* The BSDF at one spot, from the material there. */
struct bsdf bsdf_textured(const struct bsdf *plain, const struct material *material);

/* For glass with the same index on both sides. */
void bsdf_remove_boundary(struct bsdf *bsdf);

static inline void bsdf_immerse(struct bsdf *bsdf, float immersion) {
    bsdf->immersion = immersion;
    bsdf->emission = vec3_scale(bsdf->emission_in_air, 1 - immersion);
}

bool bsdf_same_optics(const struct bsdf *first, const struct bsdf *second);
bool bsdf_same_colors(const struct bsdf *first, const struct bsdf *second);

/* Of the far side to the near. */
static inline float bsdf_index_ratio(const struct bsdf *bsdf, bool is_back) {
    return is_back && !bsdf->is_pane && !bsdf->is_thin ? 1 / bsdf->ior : bsdf->ior;
}

/* Whether it bounds a body of glass. */
static inline bool bsdf_is_solid(const struct bsdf *bsdf) {
    return bsdf->glass > 0 && !bsdf->is_thin;
}

static inline bool bsdf_has_metal(const struct bsdf *bsdf) {
    return bsdf->metal > 0 || vec3_largest(bsdf->mirror) > 0;
}

/* Whether bsdf_fold may leave it any diffuse light, anywhere. */
static inline bool bsdf_scatters_diffusely(const struct bsdf *bsdf) {
    return !bsdf->is_unlit &&
           (vec3_largest(bsdf->diffuse) > 0 || bsdf->variations || bsdf->coat > 0 ||
            bsdf->clearcoat > 0 || vec3_largest(bsdf->sheen) > 0 ||
            (bsdf_has_metal(bsdf) && bsdf->followed < 1));
}

static inline vec3 bsdf_emission(const struct bsdf *bsdf, bool is_back) {
    return is_back && !bsdf->emits_behind ? vec3_all(0) : bsdf->emission;
}

static inline vec3 bsdf_diffuse(const struct bsdf *bsdf, vec3 vertex_color) {
    vec3 change = vec3_multiply(vec3_subtract(vertex_color, vec3_all(1)), bsdf->vertex_color_share);
    return vec3_multiply(bsdf->diffuse, vec3_add(vec3_all(1), change));
}

#endif
