/* The GGX distribution of microfacets (Walter et al. 2007). `alpha` is its width, and is above 0.
 */
#ifndef GEOMETRY_MATERIAL_GGX_H
#define GEOMETRY_MATERIAL_GGX_H

#include "geometry/base/affine.h"
#include "geometry/base/sampling.h"

/* D, for a unit facet. The sine comes from a cross product, so that a narrow lobe keeps its digits.
 */
static inline float ggx_distribution(float alpha, vec3 normal, vec3 facet) {
    vec3 lean = vec3_cross(facet, normal);
    float height = alpha * vec3_dot(facet, normal),
          root = alpha / (vec3_dot(lean, lean) + height * height);
    return root * root / PI_F;
}

/* 1 + 2 Lambda, times the cosine. */
static inline float ggx_slant(float alpha, float cosine) {
    return sqrtf(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

/* Smith's G1 over the cosine of the view, which stays finite at a graze. */
static inline float ggx_masking_per_cosine(float alpha, float view) {
    return 2 / (view + ggx_slant(alpha, view));
}

/* G2 / G1: of the facets in view, the share that the light sees too. Masking and shadowing are
 * correlated by height (Heitz 2014). */
static inline float ggx_shadowing(float alpha, float view, float light) {
    float view_slant = ggx_slant(alpha, view);
    return light <= 0 ? 0
                      : light * (view + view_slant) /
                            (light * view_slant + view * ggx_slant(alpha, light));
}

/* A facet in proportion to its area as a ray along `direction` sees it, from a spherical cap (Dupuy
 * and Benyoub 2023). */
static inline vec3 ggx_visible_facet(float alpha, vec3 normal, vec3 direction,
                                     struct square_point point) {
    struct affine frame = affine_about(vec3_all(0), normal);
    vec3 stretch = vec3_make(alpha, alpha, 1);
    vec3 view =
        vec3_normalize(vec3_multiply(affine_transposed(&frame, vec3_negate(direction)), stretch));
    float height = (1 - point.u) * (1 + view.z) - view.z;
    float radius = sqrtf(float_max(1 - height * height, 0));
    struct square_point circle = circle_point(point.v);
    vec3 halfway = vec3_add(view, vec3_make(radius * circle.u, radius * circle.v, height));
    return vec3_normalize(affine_direction(&frame, vec3_multiply(halfway, stretch)));
}

#endif
