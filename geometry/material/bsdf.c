#include "geometry/material/bsdf.h"

/* A lobe narrower than this, a twentieth of a degree, is lost in single precision. */
#define SMALLEST_ROUGHNESS 1e-3f

static struct bsdf split_light(const struct material *material) {
    bool has_filter = vec3_largest(material->filter) > 0, is_glass = material->glass_index > 0;
    vec3 filter = has_filter ? material->filter : vec3_all(1 - material->alpha);
    float opacity =
        has_filter ? float_min(material->alpha, 1 - vec3_largest(filter)) : material->alpha;
    struct bsdf bsdf = {.filter = filter,
                        .through = vec3_mean(filter),
                        .glass_tint = vec3_all(1),
                        .is_unlit = material->is_unlit,
                        .only_shows = material->is_unlit};
    if (material->is_unlit) {
        bsdf.emission = vec3_scale(material->color, opacity);
        return bsdf;
    }
    float instance_share = opacity * (1 - vec3_largest(material->mirror)),
          roughness = material->rough * material->rough;
    bsdf.diffuse = vec3_scale(material->color, is_glass ? 0 : instance_share);
    bsdf.vertex_color_share = material->vertex_color_share;
    bsdf.emission = vec3_scale(material->emission, material->alpha);
    bsdf.mirror = vec3_scale(material->mirror, opacity);
    bsdf.glass_tint = is_glass ? material->color : vec3_all(1);
    bsdf.translucent = material->translucent;
    bsdf.glass = is_glass ? instance_share : 0;
    bsdf.glass_index = material->glass_index;
    bsdf.roughness = roughness < SMALLEST_ROUGHNESS ? 0 : roughness;
    return bsdf;
}

struct bsdf bsdf_from_material(const struct material *material, unsigned variations,
                               bool is_thin_slab) {
    struct bsdf bsdf = split_light(material);
    bsdf.variations = variations;
    bsdf.is_pane = is_thin_slab && bsdf.glass > 0 && bsdf.roughness == 0;
    bsdf.lets_through = bsdf.through > 0 || bsdf.is_pane || variations & VARIES_ALPHA;
    bsdf.is_specular = bsdf.lets_through || vec3_largest(bsdf.mirror) > 0 || bsdf.glass > 0 ||
                       variations & VARIES_MIRROR;
    return bsdf;
}

struct bsdf bsdf_textured(const struct bsdf *plain, const struct material *material) {
    struct bsdf bsdf = bsdf_from_material(material, 0, plain->is_pane);
    bsdf.plain = plain;
    bsdf.beam = plain->beam;
    bsdf.only_shows = plain->only_shows;
    return bsdf;
}

float bsdf_fresnel(const struct bsdf *bsdf, float cosine, bool is_back) {
    float index_ratio = bsdf_index_ratio(bsdf, is_back),
          beyond = refracted_cosine(cosine, index_ratio);
    if (beyond < 0)
        return 1;
    float across = (cosine - index_ratio * beyond) / (cosine + index_ratio * beyond);
    float along = (index_ratio * cosine - beyond) / (index_ratio * cosine + beyond);
    return (across * across + along * along) / 2;
}

vec3 bsdf_passed(const struct bsdf *bsdf, float cosine, bool is_unbent) {
    if (!(bsdf->is_pane || (is_unbent && bsdf->glass > 0)))
        return bsdf->filter;
    return vec3_add_scaled(bsdf->filter, bsdf->glass_tint,
                           bsdf->glass * (1 - bsdf_fresnel(bsdf, cosine, false)));
}

bool bsdf_same_optics(const struct bsdf *first, const struct bsdf *second) {
    return vec3_equal(first->mirror, second->mirror) &&
           vec3_equal(first->glass_tint, second->glass_tint) &&
           first->translucent == second->translucent && first->glass == second->glass &&
           first->glass_index == second->glass_index && vec3_equal(first->filter, second->filter) &&
           first->variations == second->variations && first->roughness == second->roughness &&
           first->is_pane == second->is_pane;
}

bool bsdf_same_colors(const struct bsdf *first, const struct bsdf *second) {
    return vec3_equal(first->diffuse, second->diffuse) &&
           vec3_equal(first->emission, second->emission) &&
           first->only_shows == second->only_shows && first->is_unlit == second->is_unlit &&
           vec3_equal(first->vertex_color_share, second->vertex_color_share);
}
