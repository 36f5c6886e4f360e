/* A material, split into the shares of light that take each way. */
#ifndef GEOMETRY_SCENE_FINISH_H
#define GEOMETRY_SCENE_FINISH_H
#include "geometry/scene/beam.h"
#include "geometry/texture/paint.h"

struct finish {
    const struct finish *plain;    /* the body's own finish, of which this may be a painted copy */
    unsigned variations;           /* of enum paint_variation: what maps change from spot to spot */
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
struct finish finish_from_material(const struct material *material, unsigned variations,
                                   bool is_thin_slab);
/* The finish at one spot, from the material there. */
struct finish finish_painted(const struct finish *plain, const struct material *material);
/* The share that smooth glass reflects, by the cosine of the ray to the normal. */
float finish_fresnel(const struct finish *finish, float cosine, bool is_back);
/* The share of a shadow ray that passes. If it `is_unbent`, any glass is taken for a pane. */
vec3 finish_passed(const struct finish *finish, float cosine, bool is_unbent);
bool finish_same_optics(const struct finish *first, const struct finish *second);
bool finish_same_colors(const struct finish *first, const struct finish *second);

/* Of the far side to the near. */
static inline float finish_index_ratio(const struct finish *finish, bool is_back) {
    return is_back && !finish->is_pane ? 1 / finish->glass_index : finish->glass_index;
}

/* Negative under total internal reflection. */
static inline float refracted_cosine(float cosine, float index_ratio) {
    float square = 1 - (1 - cosine * cosine) / (index_ratio * index_ratio);
    return square > 0 ? sqrtf(square) : -1;
}

static inline vec3 finish_emission(const struct finish *finish, bool is_back) {
    return is_back && !finish->is_unlit ? vec3_all(0) : finish->emission;
}

static inline vec3 finish_diffuse(const struct finish *finish, vec3 vertex_color) {
    vec3 change =
        vec3_multiply(vec3_subtract(vertex_color, vec3_all(1)), finish->vertex_color_share);
    return vec3_multiply(finish->diffuse, vec3_add(vec3_all(1), change));
}
#endif
