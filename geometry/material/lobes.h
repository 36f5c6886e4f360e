/* How a BSDF scatters one ray: each lobe can be sampled and evaluated, and has a density and an
 * albedo. Both passes, the photons and the path tracer use this.
 *
 * As in Blender 4, a layer dims what lies beneath it by its albedo for this ray, and a rough lobe
 * is scaled up by what its facets would lose (Turquin 2019). So white reflects everything. */
#ifndef GEOMETRY_MATERIAL_LOBES_H
#define GEOMETRY_MATERIAL_LOBES_H

#include "geometry/material/bsdf.h"
#include "geometry/material/microfacet.h"

/* A ray's arrival at a surface. The normals are unit, and on the side that it came from. */
struct incidence {
    vec3 direction; /* in which it travels */
    vec3 normal, shading_normal;
    vec3 smooth_normal; /* without bumps, which lie under the clear coat */
    vec3 vertex_color;
    bool is_back;
};

enum lobe {
    LOBE_THROUGH,
    LOBE_REFLECTION,
    LOBE_REFRACTION,
    LOBE_CLEARCOAT,
    LOBE_SHEEN,
    LOBE_DIFFUSE,
    LOBE_TRANSLUCENCY,
    LOBE_COUNT
};

/* Sets of lobes, a bit for each. The second is all that bsdf_fold leaves specular. */
enum { ALL_LOBES = (1 << LOBE_COUNT) - 1, SPECULAR_LOBES = (1 << LOBE_CLEARCOAT) - 1 };

struct lobes {
    vec3 albedos[LOBE_COUNT]; /* the share of the light that each takes */
    vec3 direction, normal, shading_normal;
    /* Each of the rest is set only if its lobe has an albedo. */
    struct microfacet base, clearcoat;
    vec3 sheen;
    float sheen_roughness;
};

void lobes_prepare(struct lobes *lobes, const struct bsdf *bsdf, const struct incidence *incidence);

/* Only for a lobe with an albedo. */
struct lobe_sample lobes_sample(const struct lobes *lobes, enum lobe lobe,
                                struct square_point point);
/* Toward a unit direction. Nothing for a lobe that is smooth. */
struct lobe_value lobes_evaluate(const struct lobes *lobes, enum lobe lobe, vec3 direction);

/* Samples each lobe of the set at the same point, and picks one by its weight and by `choice` in
 * [0, 1). That then has the weight of them all. LOBE_COUNT if all are black. */
enum lobe lobes_pick(const struct lobes *lobes, unsigned set, struct square_point point,
                     float choice, struct lobe_sample *sample);

/* The GGX alpha of a specular lobe; 1 for a diffuse one or sheen. */
float lobes_roughness(const struct lobes *lobes, enum lobe lobe);

static inline bool lobes_have(const struct lobes *lobes, enum lobe lobe) {
    return vec3_largest(lobes->albedos[lobe]) > 0;
}

/* The BSDF of pass one, which has no layers. What they reflect, and what a metal does that is too
 * rough to follow, is added to the diffuse light. That holds the vertex colour too. */
struct bsdf bsdf_fold(const struct bsdf *bsdf, vec3 vertex_color);

/* The part of that diffuse light which photons take on instead, if it comes from a small lamp. */
vec3 bsdf_thrown_albedo(const struct bsdf *bsdf);

/* The share of a shadow ray that passes. If it `is_unbent`, any glass is taken for a pane. */
vec3 bsdf_passed(const struct bsdf *bsdf, float cosine, bool is_unbent);

/* A smooth normal can send a ray to the wrong side of its flat face; this folds it back. */
static inline vec3 keep_on_side(vec3 direction, vec3 side) {
    return vec3_normalize(vec3_dot(direction, side) < 0 ? vec3_reflect(direction, side)
                                                        : direction);
}

#endif
