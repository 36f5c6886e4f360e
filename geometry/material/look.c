#include "geometry/material/look.h"

#include "geometry/material/maps.h"

static float override(float value, float own) {
    return value < 0 ? own : value;
}

static vec3 override_each(vec3 value, vec3 own) {
    return vec3_make(override(value.x, own.x), override(value.y, own.y), override(value.z, own.z));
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

static void drop_map(struct material *material, enum map_kind kind, float given) {
    if (given >= 0)
        material->map_kinds &= ~(1u << kind);
}

/* `glass` and `mirror` take the place of the mesh's metal-roughness model, and `metal` that of its
 * mirror. */
static void apply_base(const struct look *look, struct material *material) {
    bool is_glass = look->glass_index > 0;
    if (is_glass || vec3_largest(look->mirror) >= 0) {
        material->is_metal_rough = false;
        material->metal = 0;
    }
    if (is_glass)
        material->transmission = 1;
    material->is_metal_rough |= look->is_metal_rough;
    material->is_thin = look->is_thin || (material->is_thin && !is_glass);
    material->mirror =
        look->is_metal_rough ? vec3_all(0) : override_each(look->mirror, material->mirror);
    material->metal = override(look->metal, material->metal);
    material->rough = override(look->rough, material->rough);
    material->ior = override(look->glass_index, override(look->ior, material->ior));
    material->absorption = override_each(look->absorption, material->absorption);
    drop_map(material, MAP_METAL, look->metal);
    drop_map(material, MAP_TRANSMISSION, look->glass_index);
}

static void apply_layers(const struct look *look, struct material *material) {
    if (look->sheen.x >= 0 && vec3_largest(material->sheen) <= 0)
        material->sheen_rough = USUAL_SHEEN_ROUGH;
    material->clearcoat = override(look->clearcoat, material->clearcoat);
    material->clearcoat_rough = override(look->clearcoat_rough, material->clearcoat_rough);
    material->sheen = override_each(look->sheen, material->sheen);
    material->sheen_rough = override(look->sheen_rough, material->sheen_rough);
    drop_map(material, MAP_CLEARCOAT, look->clearcoat);
    drop_map(material, MAP_CLEARCOAT_ROUGH, look->clearcoat_rough);
    drop_map(material, MAP_SHEEN, look->sheen.x);
    drop_map(material, MAP_SHEEN_ROUGH, look->sheen_rough);
}

struct material look_apply(const struct look *look, struct material material) {
    if (look->has_base)
        material = look->base;
    if (look->glass_index > 0 && is_uncolored(&material))
        material.color = vec3_all(1);
    for (int index = 0; index < 3; index++)
        apply_color(look, index, &material);
    material.tint = vec3_subtract(vec3_all(1), look->filtered_out);
    material.color = vec3_multiply(material.color, material.tint);
    material.alpha = blend_color(look, ALPHA_INDEX, material.alpha);
    material.emission = override_each(look->light, material.emission);
    material.filter = override_each(look->filter, material.filter);
    material.translucent = override(look->translucent, material.translucent);
    material.is_unlit |= look->is_unlit;
    material.visibility |= look->visibility;
    apply_base(look, &material);
    apply_layers(look, &material);
    return material;
}
