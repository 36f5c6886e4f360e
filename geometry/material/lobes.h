/* How a BSDF scatters one ray: each lobe can be sampled, evaluated and integrated. Both passes, the
 * photons and the path tracer use this. Densities are per steradian. */
#ifndef GEOMETRY_MATERIAL_LOBES_H
#define GEOMETRY_MATERIAL_LOBES_H

#include "geometry/base/sampling.h"
#include "geometry/material/bsdf.h"

/* A ray's arrival at a surface. The normals are unit, and on the side that it came from. */
struct incidence {
    const struct bsdf *bsdf;
    vec3 direction; /* in which it travels */
    vec3 normal, shading_normal;
    vec3 vertex_color;
    bool is_back;
};

enum lobe { LOBE_THROUGH, LOBE_REFLECTION, LOBE_REFRACTION, LOBE_DIFFUSE, LOBE_COUNT };
enum { SPECULAR_LOBE_COUNT = LOBE_DIFFUSE };

struct lobe_sample {
    vec3 direction;
    vec3 weight; /* value over density; black if no light takes this way */
};

struct lobe_value {
    vec3 value;    /* the BSDF times the cosine */
    float density; /* with which the lobe is sampled */
};

/* One way on for each of the specular lobes. `point` picks the microfacet, which they share. */
void lobes_sample_specular(const struct incidence *incidence, struct square_point point,
                           struct lobe_sample samples[SPECULAR_LOBE_COUNT]);
/* `side`, in [0, 1), chooses between reflection and translucency. */
struct lobe_sample lobes_sample_diffuse(const struct incidence *incidence,
                                        struct square_point point, float side);

/* Picks one of the first `count` in proportion to its weight, by `choice` in [0, 1), and gives it
 * the weight of them all. LOBE_COUNT if all are black. */
enum lobe lobes_choose(struct lobe_sample *samples, int count, float choice);

/* Toward a unit direction. Nothing for a lobe that is sharp, or for refraction. */
struct lobe_value lobes_evaluate(const struct incidence *incidence, enum lobe lobe, vec3 direction);

/* The share of the light that the lobe takes, as if it were smooth. */
vec3 lobes_albedo(const struct incidence *incidence, enum lobe lobe);

/* The normal about which specular lobes lie. A smooth one may face away from the ray. */
static inline vec3 lobes_normal(const struct incidence *incidence) {
    return vec3_dot(incidence->shading_normal, incidence->direction) < 0 ? incidence->shading_normal
                                                                         : incidence->normal;
}

#endif
