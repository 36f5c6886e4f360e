#include "geometry/scene/finish.h"

/* A lobe narrower than this, a twentieth of a degree, is lost in single precision. */
#define SMALLEST_ROUGHNESS 1e-3f

struct finish finish_from_material(const struct material *material, bool is_thin_slab) {
    float body_share = material->alpha * (1 - vec3_largest(material->mirror));
    bool is_glass = material->glass_index > 0;
    float roughness = material->rough * material->rough;
    struct finish finish = {
        .diffuse = vec3_scale(material->color, is_glass ? 0 : body_share),
        .vertex_color_share = material->vertex_color_share,
        .emission = vec3_scale(material->emission, material->alpha),
        .mirror = vec3_scale(material->mirror, material->alpha),
        .glass_tint = is_glass ? material->color : vec3_all(1),
        .translucent = material->translucent,
        .glass = is_glass ? body_share : 0,
        .glass_index = material->glass_index,
        .through = 1 - material->alpha,
        .roughness = roughness < SMALLEST_ROUGHNESS ? 0 : roughness,
    };
    finish.is_specular = vec3_largest(finish.mirror) > 0 || finish.glass > 0 || finish.through > 0;
    finish.is_pane = is_thin_slab && finish.glass > 0 && finish.roughness == 0 &&
                     vec3_equal(finish.glass_tint, vec3_all(finish.glass_tint.x));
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

float finish_passed(const struct finish *finish, float cosine) {
    return finish->through + (finish->is_pane ? finish->glass * finish->glass_tint.x *
                                                    (1 - finish_fresnel(finish, cosine, false))
                                              : 0);
}

bool finish_same_optics(const struct finish *first, const struct finish *second) {
    return vec3_equal(first->mirror, second->mirror) &&
           vec3_equal(first->glass_tint, second->glass_tint) &&
           first->translucent == second->translucent && first->glass == second->glass &&
           first->glass_index == second->glass_index && first->through == second->through &&
           first->roughness == second->roughness && first->is_pane == second->is_pane;
}

bool finish_same_colors(const struct finish *first, const struct finish *second) {
    return vec3_equal(first->diffuse, second->diffuse) &&
           vec3_equal(first->emission, second->emission) &&
           vec3_equal(first->vertex_color_share, second->vertex_color_share);
}
