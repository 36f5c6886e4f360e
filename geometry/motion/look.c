#include "geometry/motion/look.h"

enum { ALPHA_INDEX = 3 };

static vec3 evaluate_triple(const struct object_motion *motion, enum attribute attribute,
                            struct moment moment) {
    double values[ATTRIBUTE_MAX_WIDTH] = {0};
    motion_evaluate(motion, attribute, moment, values);
    return vec3_make((float)values[0], (float)values[1], (float)values[2]);
}

static void set_color(struct look *look, int index, struct sample sample) {
    const struct interval unit = {0, 1};
    double share = interval_clamp(unit, sample.open_share);
    look->color[index] = share == 1 ? -1 : (float)interval_clamp(unit, sample.value / (1 - share));
    look->own_color_share[index] = share == 1 ? 0 : (float)share;
}

static vec3 light_at(const struct object_motion *motion, struct moment moment) {
    double light[3], intensity = 1;
    motion_evaluate(motion, ATTRIBUTE_LIGHT, moment, light);
    motion_evaluate(motion, ATTRIBUTE_INTENSITY, moment, &intensity);
    vec3 product;
    for (int index = 0; index < 3; index++)
        product.axis[index] =
            light[index] < 0 ? -1 : (float)fmin(light[index] * intensity, MOTION_MAX_VALUE);
    return product;
}

struct beam look_beam(const struct object_motion *motion, struct moment moment) {
    float limit = evaluate_triple(motion, ATTRIBUTE_LIMIT, moment).x;
    vec3 spot = evaluate_triple(motion, ATTRIBUTE_SPOT, moment);
    return (struct beam){.limit = limit < 0 ? INFINITY : limit,
                         .fade = evaluate_triple(motion, ATTRIBUTE_FADE, moment).x,
                         .spot_degrees = spot.x < 0 ? 180 : spot.x,
                         .edge_degrees = spot.x < 0 ? 0 : float_min(spot.y, spot.x)};
}

static void finish_blends(struct look *look, struct material own) {
    struct material blended = look_apply(look, own);
    for (int index = 0; index <= ALPHA_INDEX; index++)
        if (look->own_color_share[index] > 0) {
            look->color[index] = index == ALPHA_INDEX ? blended.alpha : blended.color.axis[index];
            look->own_color_share[index] = 0;
        }
}

struct look look_at_moment(const struct object_motion *motion, const struct mesh *mesh,
                           struct moment moment) {
    struct look look = {
        .light = light_at(motion, moment),
        .mirror = evaluate_triple(motion, ATTRIBUTE_MIRROR, moment),
        .filter = evaluate_triple(motion, ATTRIBUTE_FILTER, moment),
        .is_unlit = motion->is_unlit,
        .rough = evaluate_triple(motion, ATTRIBUTE_ROUGH, moment).x,
        .glass_index = evaluate_triple(motion, ATTRIBUTE_GLASS, moment).x,
        .translucent = evaluate_triple(motion, ATTRIBUTE_TRANSLUCENT, moment).x,
    };
    for (int index = 0; index < ALPHA_INDEX; index++)
        set_color(&look, index,
                  channel_sample(motion_channel(motion, ATTRIBUTE_COLOR, index), moment));
    set_color(&look, ALPHA_INDEX,
              channel_sample(motion_channel(motion, ATTRIBUTE_ALPHA, 0), moment));
    if (!mesh)
        finish_blends(&look, material_default());
    else if (mesh->material_count == 1 && !mesh->colors)
        finish_blends(&look, mesh->materials[0]);
    return look;
}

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
           vec3_largest(material->vertex_color_share) == 0 && material->glass_index == 0;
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
    material.glass_index = override(look->glass_index, material.glass_index);
    material.translucent = override(look->translucent, material.translucent);
    material.is_unlit |= look->is_unlit;
    return material;
}
