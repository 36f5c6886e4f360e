#include "geometry/scene/finish.h"

/* A lobe narrower than this, a twentieth of a degree, is lost in single precision. */
#define SMALLEST_ROUGHNESS 1e-3f

struct finish finish_from_material(const struct material *material) {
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
    return finish;
}

bool finish_same_optics(const struct finish *first, const struct finish *second) {
    return vec3_equal(first->mirror, second->mirror) &&
           vec3_equal(first->glass_tint, second->glass_tint) &&
           first->translucent == second->translucent && first->glass == second->glass &&
           first->glass_index == second->glass_index && first->through == second->through &&
           first->roughness == second->roughness;
}

bool finish_same_colors(const struct finish *first, const struct finish *second) {
    return vec3_equal(first->diffuse, second->diffuse) &&
           vec3_equal(first->emission, second->emission) &&
           vec3_equal(first->vertex_color_share, second->vertex_color_share);
}
