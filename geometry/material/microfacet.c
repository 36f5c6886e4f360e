#include "geometry/material/microfacet.h"

#include "geometry/material/fresnel.h"
#include "geometry/material/ggx.h"

/* Keeps the terms of a grazing view finite. */
#define LEAST_COSINE 1e-6f

static float view_cosine(const struct microfacet *boundary, vec3 direction) {
    return float_max(-vec3_dot(direction, boundary->normal), LEAST_COSINE);
}

static vec3 reflectance(const struct microfacet *boundary, float cosine) {
    vec3 sum = vec3_add_scaled(boundary->head_on, boundary->metal, fresnel_metal_rise(cosine));
    if (vec3_largest(boundary->dielectric) > 0)
        sum = vec3_add_scaled(sum, boundary->dielectric,
                              fresnel_dielectric_rise(cosine, boundary->ior));
    return boundary->glass > 0
               ? vec3_add(sum,
                          vec3_all(boundary->glass * fresnel_dielectric(cosine, boundary->ratio)))
               : sum;
}

static vec3 pick_facet(const struct microfacet *boundary, vec3 direction,
                       struct square_point point) {
    return boundary->alpha > 0
               ? ggx_visible_facet(boundary->alpha, boundary->normal, direction, point)
               : boundary->normal;
}

/* What is left of the BSDF, Fresnel aside, after the choice of a visible facet. */
static float shadowing(const struct microfacet *boundary, vec3 direction, float light) {
    return boundary->alpha > 0
               ? ggx_shadowing(boundary->alpha, view_cosine(boundary, direction), light)
               : 1;
}

struct lobe_sample microfacet_reflect(const struct microfacet *boundary, vec3 direction,
                                      struct square_point point) {
    vec3 facet = pick_facet(boundary, direction, point), out = vec3_reflect(direction, facet);
    return (struct lobe_sample){
        out, vec3_scale(reflectance(boundary, float_clamp(-vec3_dot(direction, facet), 0, 1)),
                        shadowing(boundary, direction, vec3_dot(out, boundary->normal)))};
}

struct lobe_sample microfacet_refract(const struct microfacet *boundary, vec3 direction,
                                      struct square_point point) {
    vec3 facet = pick_facet(boundary, direction, point);
    float cosine = float_clamp(-vec3_dot(direction, facet), 0, 1),
          passed = 1 - fresnel_dielectric(cosine, boundary->ratio);
    if (passed <= 0)
        return (struct lobe_sample){.direction = direction};
    vec3 out = boundary->is_thin ? vec3_reflect(vec3_reflect(direction, facet), boundary->normal)
                                 : refract(direction, facet, cosine, boundary->ratio);
    return (struct lobe_sample){
        out, vec3_scale(boundary->tint,
                        passed * shadowing(boundary, direction, -vec3_dot(out, boundary->normal)))};
}

vec3 microfacet_middle(const struct microfacet *boundary, vec3 direction, bool refracts) {
    float cosine = -vec3_dot(direction, boundary->normal);
    if (!refracts || refracted_cosine(cosine, boundary->ratio) < 0)
        return vec3_reflect(direction, boundary->normal);
    return boundary->is_thin ? direction
                             : refract(direction, boundary->normal, cosine, boundary->ratio);
}

/* Of visible facets, over the cosine of the ray to the facet: D G1 / cos(view). */
static float facet_density(const struct microfacet *boundary, vec3 direction, vec3 facet) {
    return ggx_distribution(boundary->alpha, boundary->normal, facet) *
           ggx_masking_per_cosine(boundary->alpha, view_cosine(boundary, direction));
}

struct lobe_value microfacet_reflection(const struct microfacet *boundary, vec3 direction,
                                        vec3 out) {
    float light = vec3_dot(out, boundary->normal);
    if (boundary->alpha <= 0 || light <= 0)
        return (struct lobe_value){0};
    vec3 facet = vec3_normalize(vec3_subtract(out, direction));
    float density = facet_density(boundary, direction, facet) / 4;
    return (struct lobe_value){
        vec3_scale(reflectance(boundary, float_clamp(vec3_dot(facet, out), 0, 1)),
                   density * shadowing(boundary, direction, light)),
        density};
}

/* The facet of a refraction lies along direction - ratio * out (Walter et al. 2007). */
struct lobe_value microfacet_refraction(const struct microfacet *boundary, vec3 direction,
                                        vec3 out) {
    float light = -vec3_dot(out, boundary->normal), ratio = boundary->ratio;
    if (boundary->alpha <= 0 || light <= 0)
        return (struct lobe_value){0};
    vec3 along = boundary->is_thin ? vec3_subtract(vec3_reflect(out, boundary->normal), direction)
                                   : vec3_add_scaled(direction, out, -ratio);
    vec3 facet = vec3_scale(vec3_normalize(along), copysignf(1, vec3_dot(along, boundary->normal)));
    float cosine = -vec3_dot(direction, facet), beyond = -vec3_dot(out, facet);
    if (cosine <= 0 || (beyond <= 0 && !boundary->is_thin))
        return (struct lobe_value){0};
    float density =
        facet_density(boundary, direction, facet) *
        (boundary->is_thin ? 0.25f : cosine * beyond * ratio * ratio / vec3_dot(along, along));
    float passed = 1 - fresnel_dielectric(float_min(cosine, 1), ratio);
    return (struct lobe_value){
        vec3_scale(boundary->tint, density * passed * shadowing(boundary, direction, light)),
        density};
}
