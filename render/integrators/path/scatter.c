#include "render/integrators/path/scatter.h"

/* A smooth normal's lobe reaches below the flat face. That part is folded back up, as in
 * specular_branches, so that no light is lost; so two directions of a lobe lead to each real one.
 */
enum { FOLD_COUNT = 2 };

static bool has_rough_reflection(const struct bsdf *bsdf) {
    return bsdf->roughness > 0 && (bsdf->glass > 0 || vec3_largest(bsdf->mirror) > 0);
}

bool scatter_is_spread(const struct surface *surface) {
    return vec3_largest(surface->bsdf->diffuse) > 0 || has_rough_reflection(surface->bsdf);
}

/* Of the lobe on the side that `direction` points to. */
static float diffuse_density(const struct surface *surface, vec3 direction) {
    float side = copysignf(1, vec3_dot(direction, surface->normal));
    vec3 folded = vec3_reflect(direction, surface->normal);
    return (float_max(side * vec3_dot(direction, surface->shading_normal), 0) +
            float_max(side * vec3_dot(folded, surface->shading_normal), 0)) /
           PI_F;
}

struct lobe_value {
    vec3 value; /* the BSDF times the cosine */
    float density;
};

/* GGX (Walter et al. 2007). Visible facets give the density D G1(view) / (4 cos(view)), and the
 * value is that times the reflectance and G1 of the way out. */
static struct lobe_value rough_reflection(const struct surface *surface, vec3 incoming,
                                          vec3 direction) {
    const struct bsdf *bsdf = surface->bsdf;
    vec3 normal =
        vec3_dot(surface->shading_normal, incoming) < 0 ? surface->shading_normal : surface->normal;
    float view = float_max(-vec3_dot(incoming, normal), 1e-6f), roughness = bsdf->roughness;
    struct lobe_value sum = {0};
    for (int fold = 0; fold < FOLD_COUNT; fold++) {
        vec3 out = fold ? vec3_reflect(direction, surface->normal) : direction;
        float seen = specular_masking(roughness, vec3_dot(out, normal));
        if (seen <= 0)
            continue;
        vec3 facet = vec3_normalize(vec3_subtract(out, incoming));
        /* The sine comes from a cross product, so that a narrow lobe keeps its digits. */
        vec3 lean = vec3_cross(facet, normal);
        float height = roughness * vec3_dot(facet, normal);
        float root = roughness / (vec3_dot(lean, lean) + height * height);
        float density = root * root / PI_F * specular_masking(roughness, view) / (4 * view);
        float fresnel =
            bsdf->glass > 0 ? bsdf_fresnel(bsdf, vec3_dot(facet, out), surface->is_back) : 0;
        sum.value = vec3_add_scaled(
            sum.value, vec3_add(bsdf->mirror, vec3_all(bsdf->glass * fresnel)), density * seen);
        sum.density += density;
    }
    return sum;
}

vec3 scatter_toward(const struct surface *surface, vec3 incoming, vec3 direction,
                    float lamp_density) {
    const struct bsdf *bsdf = surface->bsdf;
    bool is_behind = vec3_dot(direction, surface->normal) < 0;
    float density = diffuse_density(surface, direction);
    vec3 value = vec3_scale(bsdf_diffuse(bsdf, surface->vertex_color),
                            (is_behind ? bsdf->translucent : 1 - bsdf->translucent) * density *
                                sample_share(lamp_density, density));
    if (is_behind || !has_rough_reflection(bsdf))
        return value;
    struct lobe_value rough = rough_reflection(surface, incoming, direction);
    return vec3_add_scaled(value, rough.value, sample_share(lamp_density, rough.density));
}

static struct scattering sample_diffuse(const struct surface *surface, struct square_point point,
                                        bool is_behind) {
    struct affine frame = affine_about(vec3_all(0), surface->shading_normal);
    struct square_point circle = circle_point(point.v);
    float radius = sqrtf(point.u);
    vec3 direction = vec3_normalize(affine_direction(
        &frame, vec3_make(radius * circle.u, radius * circle.v, sqrtf(1 - point.u))));
    if (vec3_dot(direction, surface->normal) < 0)
        direction = vec3_reflect(direction, surface->normal);
    return (struct scattering){.direction = is_behind ? vec3_negate(direction) : direction,
                               .kind = BRANCH_COUNT,
                               .density = float_max(diffuse_density(surface, direction), 1e-12f)};
}

struct scattering scatter_sample(const struct surface *surface, vec3 incoming,
                                 struct square_point point, float choice) {
    const struct bsdf *bsdf = surface->bsdf;
    vec3 reflectance = bsdf_diffuse(bsdf, surface->vertex_color);
    float diffuse = vec3_mean(reflectance), specular = 0;
    struct branch branches[BRANCH_COUNT] = {0};
    if (bsdf->is_specular)
        specular_branches(surface, incoming, point, branches);
    for (int kind = 0; kind < BRANCH_COUNT; kind++)
        specular += vec3_mean(branches[kind].weight);
    float total = diffuse + specular, place = choice * total;
    if (place < diffuse) {
        struct scattering way = sample_diffuse(surface, point, place < diffuse * bsdf->translucent);
        way.weight = vec3_scale(reflectance, total / diffuse);
        return way;
    }
    enum branch_kind kind =
        specular > 0 ? specular_choose(branches, (place - diffuse) / specular) : BRANCH_COUNT;
    if (kind == BRANCH_COUNT)
        return (struct scattering){.kind = kind};
    struct scattering way = {branches[kind].direction,
                             vec3_scale(branches[kind].weight, total / specular), kind, 0};
    if (kind == BRANCH_REFLECTED && bsdf->roughness > 0)
        way.density = rough_reflection(surface, incoming, way.direction).density;
    return way;
}
