#include "radiosity/transport/specular.h"

float specular_masking(float roughness, float cosine) {
    float square = roughness * roughness;
    return cosine <= 0 ? 0 : 2 * cosine / (cosine + sqrtf(square + (1 - square) * cosine * cosine));
}

/* A GGX normal in proportion to its visible area, from a spherical cap (Dupuy and Benyoub 2023).
 * What is left of the reflectance after this choice is G1 of the way out. */
static vec3 visible_facet(vec3 normal, vec3 direction, float roughness, struct square_point point) {
    struct affine frame = affine_about(vec3_all(0), normal);
    vec3 stretch = vec3_make(roughness, roughness, 1);
    vec3 view =
        vec3_normalize(vec3_multiply(affine_transposed(&frame, vec3_negate(direction)), stretch));
    float height = (1 - point.u) * (1 + view.z) - view.z;
    float radius = sqrtf(float_max(1 - height * height, 0));
    struct square_point circle = circle_point(point.v);
    vec3 halfway = vec3_add(view, vec3_make(radius * circle.u, radius * circle.v, height));
    return vec3_normalize(affine_direction(&frame, vec3_multiply(halfway, stretch)));
}

/* A smooth normal can send a ray to the wrong side of its flat face; fold it back. */
static vec3 keep_on_side(vec3 direction, vec3 side) {
    return vec3_normalize(vec3_dot(direction, side) < 0 ? vec3_reflect(direction, side)
                                                        : direction);
}

void specular_branches(const struct surface *surface, vec3 direction, struct square_point point,
                       struct branch branches[BRANCH_COUNT]) {
    const struct bsdf *bsdf = surface->bsdf;
    vec3 normal = vec3_dot(surface->shading_normal, direction) < 0 ? surface->shading_normal
                                                                   : surface->normal;
    float roughness = bsdf->roughness;
    vec3 facet = roughness > 0 ? visible_facet(normal, direction, roughness, point) : normal;
    float cosine = float_clamp(-vec3_dot(direction, facet), 0, 1);
    float fresnel = bsdf->glass > 0 ? bsdf_fresnel(bsdf, cosine, surface->is_back) : 1;

    branches[BRANCH_THROUGH] = (struct branch){direction, bsdf_passed(bsdf, cosine, false)};
    vec3 reflected = vec3_reflect(direction, facet);
    float seen = roughness > 0 ? specular_masking(roughness, vec3_dot(reflected, normal)) : 1;
    branches[BRANCH_REFLECTED] =
        (struct branch){keep_on_side(reflected, surface->normal),
                        vec3_scale(vec3_add(bsdf->mirror, vec3_all(bsdf->glass * fresnel)), seen)};
    branches[BRANCH_REFRACTED] = (struct branch){direction, vec3_all(0)};
    if (fresnel >= 1 || bsdf->is_pane)
        return;
    float index_ratio = bsdf_index_ratio(bsdf, surface->is_back);
    /* Radiance is carried as L / n^2, which a boundary does not change. */
    vec3 refracted = vec3_add_scaled(vec3_scale(direction, 1 / index_ratio), facet,
                                     cosine / index_ratio - refracted_cosine(cosine, index_ratio));
    seen = roughness > 0 ? specular_masking(roughness, -vec3_dot(refracted, normal)) : 1;
    branches[BRANCH_REFRACTED] =
        (struct branch){keep_on_side(refracted, vec3_negate(surface->normal)),
                        vec3_scale(bsdf->glass_tint, bsdf->glass * (1 - fresnel) * seen)};
}

enum branch_kind specular_choose(struct branch branches[BRANCH_COUNT], float choice) {
    float total = 0;
    for (int kind = 0; kind < BRANCH_COUNT; kind++)
        total += vec3_mean(branches[kind].weight);
    enum branch_kind chosen = BRANCH_COUNT;
    float remaining = choice * total;
    for (enum branch_kind kind = 0; kind < BRANCH_COUNT && remaining >= 0; kind++)
        if (vec3_mean(branches[kind].weight) > 0) {
            chosen = kind;
            remaining -= vec3_mean(branches[kind].weight);
        }
    if (chosen != BRANCH_COUNT)
        branches[chosen].weight =
            vec3_scale(branches[chosen].weight, total / vec3_mean(branches[chosen].weight));
    return chosen;
}

enum lamp_path specular_extend_path(const struct scene *scene, enum lamp_path path,
                                    const struct surface *surface, enum branch_kind kind) {
    if (kind == BRANCH_THROUGH)
        return path;
    return path == PATH_STRAIGHT && kind == BRANCH_REFLECTED && rays_is_on_mirror(scene, surface)
               ? PATH_MIRRORED
               : PATH_SEES_LAMPS;
}
