#include "geometry/material/look.h"

static float override(float value, float own) {
    return value < 0 ? own : value;
}

static float blend_color(const struct look *look, int index, float own) {
    float value = override(look->color[index], own);
    return value + (own - value) * look->own_color_share[index];
}

/* The mesh's own colour at a vertex of colour v is c (1 - k + k v), with k its vertex_color_share.
 * Blending a share s of that with a constant keeps the form: the part that follows v is s c k. */
static void apply_color(const struct look *look, int index, struct material *material) {
    if (look->color[index] < 0)
        return;
    float own = material->color.axis[index], blended = blend_color(look, index, own);
    float following = look->own_color_share[index] * own * material->vertex_color_share.axis[index];
    material->color.axis[index] = blended;
    material->vertex_color_share.axis[index] = blended > 0 ? float_min(following / blended, 1) : 0;
}

static bool is_uncolored(const struct material *material) {
    return vec3_equal(material->color, material_default().color) &&
           vec3_largest(material->vertex_color_share) == 0 && material->transmission == 0;
}

struct material look_apply(const struct look *look, struct material material) {
    if (look->glass_index > 0 && is_uncolored(&material))
        material.color = vec3_all(1);
    for (int index = 0; index < 3; index++) {
        apply_color(look, index, &material);
        material.emission.axis[index] =
            override(look->light.axis[index], material.emission.axis[index]);
        material.mirror.axis[index] =
            override(look->mirror.axis[index], material.mirror.axis[index]);
        material.filter.axis[index] =
            override(look->filter.axis[index], material.filter.axis[index]);
    }
    material.alpha = blend_color(look, ALPHA_INDEX, material.alpha);
    material.rough = override(look->rough, material.rough);
    if (look->glass_index > 0) {
        material.ior = look->glass_index;
        material.transmission = 1;
        material.metal = 0;
    }
    if (vec3_largest(look->mirror) >= 0) {
        material.is_metal_rough = false;
        material.metal = 0;
    }
    material.translucent = override(look->translucent, material.translucent);
    material.is_unlit |= look->is_unlit;
    return material;
}
