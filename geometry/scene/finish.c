#include "geometry/scene/finish.h"

/* A lobe narrower than this, a twentieth of a degree, is lost in single precision. */
#define SMALLEST_ROUGHNESS 1e-3f

static struct finish split_light(const struct material *material) {
    bool has_filter = vec3_largest(material->filter) > 0, is_glass = material->glass_index > 0;
    vec3 filter = has_filter ? material->filter : vec3_all(1 - material->alpha);
    float opacity =
        has_filter ? float_min(material->alpha, 1 - vec3_largest(filter)) : material->alpha;
    struct finish finish = {.filter = filter,
                            .through = vec3_mean(filter),
                            .glass_tint = vec3_all(1),
                            .is_unlit = material->is_unlit,
                            .only_shows = material->is_unlit};
    if (material->is_unlit) {
        finish.emission = vec3_scale(material->color, opacity);
        return finish;
    }
    float body_share = opacity * (1 - vec3_largest(material->mirror)),
          roughness = material->rough * material->rough;
    finish.diffuse = vec3_scale(material->color, is_glass ? 0 : body_share);
    finish.vertex_color_share = material->vertex_color_share;
    finish.emission = vec3_scale(material->emission, material->alpha);
    finish.mirror = vec3_scale(material->mirror, opacity);
    finish.glass_tint = is_glass ? material->color : vec3_all(1);
    finish.translucent = material->translucent;
    finish.glass = is_glass ? body_share : 0;
    finish.glass_index = material->glass_index;
    finish.roughness = roughness < SMALLEST_ROUGHNESS ? 0 : roughness;
    return finish;
}

struct finish finish_from_material(const struct material *material, unsigned variations,
                                   bool is_thin_slab) {
    struct finish finish = split_light(material);
    finish.variations = variations;
    finish.is_pane = is_thin_slab && finish.glass > 0 && finish.roughness == 0;
    finish.lets_through = finish.through > 0 || finish.is_pane || variations & VARIES_ALPHA;
    finish.is_specular = finish.lets_through || vec3_largest(finish.mirror) > 0 ||
                         finish.glass > 0 || variations & VARIES_MIRROR;
    return finish;
}

struct finish finish_painted(const struct finish *plain, const struct material *material) {
    struct finish finish = finish_from_material(material, 0, plain->is_pane);
    finish.plain = plain;
    finish.beam = plain->beam;
    finish.only_shows = plain->only_shows;
    return finish;
}

float finish_fresnel(const struct finish *finish, float cosine, bool is_back) {
    float index_ratio = finish_index_ratio(finish, is_back),
          beyond = refracted_cosine(cosine, index_ratio);
    if (beyond < 0)
        return 1;
    float across = (cosine - index_ratio * beyond) / (cosine + index_ratio * beyond);
    float along = (index_ratio * cosine - beyond) / (index_ratio * cosine + beyond);
    return (across * across + along * along) / 2;
}

vec3 finish_passed(const struct finish *finish, float cosine, bool is_unbent) {
    if (!(finish->is_pane || (is_unbent && finish->glass > 0)))
        return finish->filter;
    return vec3_add_scaled(finish->filter, finish->glass_tint,
                           finish->glass * (1 - finish_fresnel(finish, cosine, false)));
}

bool finish_same_optics(const struct finish *first, const struct finish *second) {
    return vec3_equal(first->mirror, second->mirror) &&
           vec3_equal(first->glass_tint, second->glass_tint) &&
           first->translucent == second->translucent && first->glass == second->glass &&
           first->glass_index == second->glass_index && vec3_equal(first->filter, second->filter) &&
           first->variations == second->variations && first->roughness == second->roughness &&
           first->is_pane == second->is_pane;
}

bool finish_same_colors(const struct finish *first, const struct finish *second) {
    return vec3_equal(first->diffuse, second->diffuse) &&
           vec3_equal(first->emission, second->emission) &&
           first->only_shows == second->only_shows && first->is_unlit == second->is_unlit &&
           vec3_equal(first->vertex_color_share, second->vertex_color_share);
}
