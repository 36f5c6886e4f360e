#include "geometry/motion/look.h"

#include "geometry/photometry/profile.h"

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

static bool shines_by_profile(const struct object_motion *motion) {
    return motion->profile && !motion_is_at_infinity(motion);
}

static vec3 light_at(const struct object_motion *motion, struct moment moment) {
    double light[3], intensity = 1;
    motion_evaluate(motion, ATTRIBUTE_LIGHT, moment, light);
    motion_evaluate(motion, ATTRIBUTE_INTENSITY, moment, &intensity);
    if (shines_by_profile(motion))
        intensity *= motion->profile->peak_candela / CANDELA_PER_UNIT;
    vec3 product;
    for (int index = 0; index < 3; index++)
        product.axis[index] =
            light[index] < 0 ? -1 : (float)fmin(light[index] * intensity, MOTION_MAX_VALUE);
    return product;
}

static vec3 absorption_at(const struct object_motion *motion, struct moment moment) {
    vec3 left = evaluate_triple(motion, ATTRIBUTE_ABSORB, moment);
    float distance = evaluate_triple(motion, ATTRIBUTE_ABSORB_DISTANCE, moment).x;
    return left.x < 0 ? left : material_absorption(left, distance);
}

struct beam look_beam(const struct object_motion *motion, struct moment moment) {
    float limit = evaluate_triple(motion, ATTRIBUTE_LIMIT, moment).x;
    vec3 spot = evaluate_triple(motion, ATTRIBUTE_SPOT, moment);
    return (struct beam){.limit = limit < 0 ? INFINITY : limit,
                         .fade = evaluate_triple(motion, ATTRIBUTE_FADE, moment).x,
                         .soft_radius = evaluate_triple(motion, ATTRIBUTE_SOFTEN, moment).x,
                         .spot_degrees = spot.x < 0 ? 180 : spot.x,
                         .edge_degrees = spot.x < 0 ? 0 : float_min(spot.y, spot.x),
                         .profile = shines_by_profile(motion) ? motion->profile : NULL};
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
        .is_thin = motion->is_thin,
        .visibility = motion->visibility,
        .is_metal_rough = motion_is_metal_rough(motion),
        .metal = evaluate_triple(motion, ATTRIBUTE_METAL, moment).x,
        .ior = evaluate_triple(motion, ATTRIBUTE_IOR, moment).x,
        .clearcoat = evaluate_triple(motion, ATTRIBUTE_CLEARCOAT, moment).x,
        .clearcoat_rough = evaluate_triple(motion, ATTRIBUTE_CLEARCOAT_ROUGH, moment).x,
        .sheen = evaluate_triple(motion, ATTRIBUTE_SHEEN, moment),
        .sheen_rough = evaluate_triple(motion, ATTRIBUTE_SHEEN_ROUGH, moment).x,
        .absorption = absorption_at(motion, moment),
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
    look.filtered_out = vec3_subtract(vec3_all(1), evaluate_triple(motion, ATTRIBUTE_TINT, moment));
    return look;
}
