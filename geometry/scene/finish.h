/* A material, split into the shares of light that take each way. */
#ifndef GEOMETRY_SCENE_FINISH_H
#define GEOMETRY_SCENE_FINISH_H
#include "geometry/mesh/material.h"

struct finish {
    vec3 diffuse; /* reflected plus transmitted */
    vec3 vertex_color_share;
    vec3 emission;
    /* The fields from here on decide where rays go. */
    vec3 mirror, glass_tint;
    float translucent; /* share of `diffuse` that is transmitted */
    float glass, glass_index;
    float through;    /* passes straight on */
    float roughness;  /* GGX alpha; 0 is a sharp mirror */
    bool is_specular; /* some light goes on by mirror, glass or through */
};

struct finish finish_from_material(const struct material *material);
bool finish_same_optics(const struct finish *first, const struct finish *second);
bool finish_same_colors(const struct finish *first, const struct finish *second);

static inline vec3 finish_diffuse(const struct finish *finish, vec3 vertex_color) {
    vec3 change =
        vec3_multiply(vec3_subtract(vertex_color, vec3_all(1)), finish->vertex_color_share);
    return vec3_multiply(finish->diffuse, vec3_add(vec3_all(1), change));
}
#endif
