/* A GGX boundary as one ray meets it, or a smooth one. It is complete in itself, so it may be kept
 * for later. Directions are unit, and a ray's is the one in which it travels. */
#ifndef GEOMETRY_MATERIAL_MICROFACET_H
#define GEOMETRY_MATERIAL_MICROFACET_H

#include "geometry/base/sampling.h"

struct lobe_sample {
    vec3 direction;
    vec3 weight; /* value over density; black if no light takes this way */
};

struct lobe_value {
    vec3 value;    /* the BSDF times the cosine */
    float density; /* with which its lobe is sampled, per steradian; 0 for a smooth one */
};

struct microfacet {
    vec3 normal; /* faces the ray */
    float alpha; /* 0 if it is smooth */
    /* A facet reflects the first, plus the others times the two rises of fresnel.h and a glass's
     * reflectance. They include what puts back the light of further bounces among the facets. */
    vec3 head_on, metal, dielectric;
    float glass;
    vec3 tint; /* it refracts this, times what the glass does not reflect */
    float ior,
        ratio; /* the first is the dielectric's; the second, the glass's far side over its near */
    bool is_thin; /* it refracts into the image of its reflection, which when smooth is straight on
                   */
};

/* `point` picks the facet, in proportion to its visible area. */
struct lobe_sample microfacet_reflect(const struct microfacet *boundary, vec3 direction,
                                      struct square_point point);
/* Radiance is carried as L / n^2, which a boundary does not change. */
struct lobe_sample microfacet_refract(const struct microfacet *boundary, vec3 direction,
                                      struct square_point point);

/* Each is black for a smooth boundary, and for an `out` on the wrong side. */
struct lobe_value microfacet_reflection(const struct microfacet *boundary, vec3 direction,
                                        vec3 out);
struct lobe_value microfacet_refraction(const struct microfacet *boundary, vec3 direction,
                                        vec3 out);
/* The way that a smooth boundary would send the ray. */
vec3 microfacet_middle(const struct microfacet *boundary, vec3 direction, bool refracts);

#endif
