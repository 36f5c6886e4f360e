#include "geometry/material/lobes.h"

#include "geometry/material/ggx.h"

/* A smooth normal's lobe reaches below the flat face. That part is folded back up, so that no light
 * is lost; so two directions of a lobe lead to each real one. */
enum { FOLD_COUNT = 2 };

static vec3 keep_on_side(vec3 direction, vec3 side) {
    return vec3_normalize(vec3_dot(direction, side) < 0 ? vec3_reflect(direction, side)
                                                        : direction);
}

static float glass_fresnel(const struct incidence *incidence, float cosine) {
    return incidence->bsdf->glass > 0 ? bsdf_fresnel(incidence->bsdf, cosine, incidence->is_back)
                                      : 1;
}

static vec3 reflectance(const struct bsdf *bsdf, float fresnel) {
    return vec3_add(bsdf->mirror, vec3_all(bsdf->glass * fresnel));
}

/* What is left of the reflectance after the choice of a visible facet is G1 of the way out. */
void lobes_sample_specular(const struct incidence *incidence, struct square_point point,
                           struct lobe_sample samples[SPECULAR_LOBE_COUNT]) {
    const struct bsdf *bsdf = incidence->bsdf;
    vec3 direction = incidence->direction, normal = lobes_normal(incidence);
    float alpha = bsdf->roughness;
    vec3 facet = alpha > 0 ? ggx_visible_facet(alpha, normal, direction, point) : normal;
    float cosine = float_clamp(-vec3_dot(direction, facet), 0, 1),
          fresnel = glass_fresnel(incidence, cosine);
    samples[LOBE_THROUGH] = (struct lobe_sample){direction, bsdf_passed(bsdf, cosine, false)};
    vec3 reflected = vec3_reflect(direction, facet);
    float seen = alpha > 0 ? ggx_masking(alpha, vec3_dot(reflected, normal)) : 1;
    samples[LOBE_REFLECTION] = (struct lobe_sample){keep_on_side(reflected, incidence->normal),
                                                    vec3_scale(reflectance(bsdf, fresnel), seen)};
    samples[LOBE_REFRACTION] = (struct lobe_sample){direction, vec3_all(0)};
    if (fresnel >= 1 || bsdf->is_pane)
        return;
    /* Radiance is carried as L / n^2, which a boundary does not change. */
    vec3 refracted = refract(direction, facet, cosine, bsdf_index_ratio(bsdf, incidence->is_back));
    seen = alpha > 0 ? ggx_masking(alpha, -vec3_dot(refracted, normal)) : 1;
    samples[LOBE_REFRACTION] =
        (struct lobe_sample){keep_on_side(refracted, vec3_negate(incidence->normal)),
                             vec3_scale(bsdf->glass_tint, bsdf->glass * (1 - fresnel) * seen)};
}

struct lobe_sample lobes_sample_diffuse(const struct incidence *incidence,
                                        struct square_point point, float side) {
    struct affine frame = affine_about(vec3_all(0), incidence->shading_normal);
    struct square_point circle = circle_point(point.v);
    float radius = sqrtf(point.u);
    vec3 direction = vec3_normalize(affine_direction(
        &frame, vec3_make(radius * circle.u, radius * circle.v, sqrtf(1 - point.u))));
    if (vec3_dot(direction, incidence->normal) < 0)
        direction = vec3_reflect(direction, incidence->normal);
    return (struct lobe_sample){side < incidence->bsdf->translucent ? vec3_negate(direction)
                                                                    : direction,
                                lobes_albedo(incidence, LOBE_DIFFUSE)};
}

enum lobe lobes_choose(struct lobe_sample *samples, int count, float choice) {
    float total = 0;
    for (int lobe = 0; lobe < count; lobe++)
        total += vec3_mean(samples[lobe].weight);
    enum lobe chosen = LOBE_COUNT;
    float remaining = choice * total;
    for (int lobe = 0; lobe < count && remaining >= 0; lobe++)
        if (vec3_mean(samples[lobe].weight) > 0) {
            chosen = (enum lobe)lobe;
            remaining -= vec3_mean(samples[lobe].weight);
        }
    if (chosen != LOBE_COUNT)
        samples[chosen].weight =
            vec3_scale(samples[chosen].weight, total / vec3_mean(samples[chosen].weight));
    return chosen;
}

/* The density is that within the side that `direction` points to. */
static struct lobe_value evaluate_diffuse(const struct incidence *incidence, vec3 direction) {
    float side = copysignf(1, vec3_dot(direction, incidence->normal)),
          translucent = incidence->bsdf->translucent;
    vec3 folded = vec3_reflect(direction, incidence->normal);
    float density = (float_max(side * vec3_dot(direction, incidence->shading_normal), 0) +
                     float_max(side * vec3_dot(folded, incidence->shading_normal), 0)) /
                    PI_F;
    return (struct lobe_value){vec3_scale(lobes_albedo(incidence, LOBE_DIFFUSE),
                                          (side < 0 ? translucent : 1 - translucent) * density),
                               density};
}

/* Visible facets give the density D G1(view) / (4 cos(view)), and the value is that times the
 * reflectance and G1 of the way out. */
static struct lobe_value evaluate_reflection(const struct incidence *incidence, vec3 direction) {
    vec3 normal = lobes_normal(incidence);
    float view = float_max(-vec3_dot(incidence->direction, normal), 1e-6f),
          alpha = incidence->bsdf->roughness;
    struct lobe_value sum = {0};
    for (int fold = 0; fold < FOLD_COUNT; fold++) {
        vec3 out = fold ? vec3_reflect(direction, incidence->normal) : direction;
        float seen = ggx_masking(alpha, vec3_dot(out, normal));
        if (seen <= 0)
            continue;
        vec3 facet = vec3_normalize(vec3_subtract(out, incidence->direction));
        float density =
            ggx_distribution(alpha, normal, facet) * ggx_masking(alpha, view) / (4 * view);
        sum.value = vec3_add_scaled(
            sum.value, reflectance(incidence->bsdf, glass_fresnel(incidence, vec3_dot(facet, out))),
            density * seen);
        sum.density += density;
    }
    return sum;
}

struct lobe_value lobes_evaluate(const struct incidence *incidence, enum lobe lobe,
                                 vec3 direction) {
    if (lobe == LOBE_DIFFUSE)
        return evaluate_diffuse(incidence, direction);
    return lobe == LOBE_REFLECTION && incidence->bsdf->roughness > 0 &&
                   vec3_dot(direction, incidence->normal) >= 0
               ? evaluate_reflection(incidence, direction)
               : (struct lobe_value){0};
}

vec3 lobes_albedo(const struct incidence *incidence, enum lobe lobe) {
    const struct bsdf *bsdf = incidence->bsdf;
    if (lobe == LOBE_DIFFUSE)
        return bsdf_diffuse(bsdf, incidence->vertex_color);
    float cosine = float_clamp(-vec3_dot(incidence->direction, lobes_normal(incidence)), 0, 1),
          fresnel = glass_fresnel(incidence, cosine);
    if (lobe == LOBE_REFRACTION)
        return vec3_scale(bsdf->glass_tint, bsdf->is_pane ? 0 : bsdf->glass * (1 - fresnel));
    return lobe == LOBE_THROUGH ? bsdf_passed(bsdf, cosine, false) : reflectance(bsdf, fresnel);
}
