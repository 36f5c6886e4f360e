/* A material, split into the shares of light that take each way. */
#ifndef GEOMETRY_MATERIAL_BSDF_H
#define GEOMETRY_MATERIAL_BSDF_H
#include "geometry/material/material.h"

/* What differs from spot to spot. */
enum variation {
    VARIES_COLOR = 1, /* by a map; vertex colours do not count */
    VARIES_ALPHA = 2,
    VARIES_MIRROR = 4, /* or roughness */
    VARIES_EMISSION = 8,
    VARIES_NORMAL = 16
};

struct posed_beam;

struct bsdf {
    const struct bsdf *plain; /* the instance's own BSDF, of which this may be a textured copy */
    unsigned variations;      /* of enum variation: what maps change from spot to spot */
    const struct posed_beam *beam; /* NULL unless its light is shaped */
    bool only_shows;               /* its emission lights nothing */
    bool is_unlit;                 /* and is the same on both sides */
    vec3 diffuse;                  /* reflected plus transmitted */
    vec3 vertex_color_share;
    vec3 emission;
    /* The fields from here on decide where rays go. */
    vec3 mirror, glass_tint;
    float translucent; /* share of `diffuse` that is transmitted */
    float glass, glass_index;
    vec3 filter;       /* passes straight on */
    float through;     /* the mean of that */
    float roughness;   /* GGX alpha; 0 is a sharp mirror */
    bool lets_through; /* any shadow ray, somewhere */
    bool is_pane;     /* smooth glass so thin and flat that rays, shadow rays too, pass it unbent */
    bool is_specular; /* some light goes on by mirror, glass or through */
};

/* Leaves `plain` and `beam` to the caller. */
struct bsdf bsdf_from_material(const struct material *material, unsigned variations,
                               bool is_thin_slab);
/* The BSDF at one spot, from the material there. */
struct bsdf bsdf_textured(const struct bsdf *plain, const struct material *material);
/* The share that smooth glass reflects, by the cosine of the ray to the normal. */
float bsdf_fresnel(const struct bsdf *bsdf, float cosine, bool is_back);
/* The share of a shadow ray that passes. If it `is_unbent`, any glass is taken for a pane. */
vec3 bsdf_passed(const struct bsdf *bsdf, float cosine, bool is_unbent);
bool bsdf_same_optics(const struct bsdf *first, const struct bsdf *second);
bool bsdf_same_colors(const struct bsdf *first, const struct bsdf *second);

/* Of the far side to the near. */
static inline float bsdf_index_ratio(const struct bsdf *bsdf, bool is_back) {
    return is_back && !bsdf->is_pane ? 1 / bsdf->glass_index : bsdf->glass_index;
}

/* Negative under total internal reflection. */
static inline float refracted_cosine(float cosine, float index_ratio) {
    float square = 1 - (1 - cosine * cosine) / (index_ratio * index_ratio);
    return square > 0 ? sqrtf(square) : -1;
}

/* Snell's law, for a ray that meets the facet with this cosine and is not totally reflected. */
static inline vec3 refract(vec3 direction, vec3 facet, float cosine, float index_ratio) {
    return vec3_add_scaled(vec3_scale(direction, 1 / index_ratio), facet,
                           cosine / index_ratio - refracted_cosine(cosine, index_ratio));
}

static inline vec3 bsdf_emission(const struct bsdf *bsdf, bool is_back) {
    return is_back && !bsdf->is_unlit ? vec3_all(0) : bsdf->emission;
}

static inline vec3 bsdf_diffuse(const struct bsdf *bsdf, vec3 vertex_color) {
    vec3 change = vec3_multiply(vec3_subtract(vertex_color, vec3_all(1)), bsdf->vertex_color_share);
    return vec3_multiply(bsdf->diffuse, vec3_add(vec3_all(1), change));
}
#endif
