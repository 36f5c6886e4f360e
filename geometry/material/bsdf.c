#include "geometry/material/bsdf.h"

/* A lobe narrower than this, a twentieth of a degree, is lost in single precision. */
#define SMALLEST_ROUGHNESS 1e-3f
/* Over these alphas, the light that a metal throws on gets as wide as diffuse light. */
#define FOLDED_ROUGHNESS_RAMP 0.6f, 0.35f
/* The mean of a metal map. So little metal throws no light that could be told from diffuse. */
#define FOLDED_METAL_RAMP 0.03f, 0.15f

/* Over these, so does the light of a small lamp, which is far more uneven. */
#define THROWN_ROUGHNESS_RAMP 0.9f, 0.6f

static float roughness_of(float rough) {
    return rough * rough < SMALLEST_ROUGHNESS ? 0 : rough * rough;
}

static void add_layers(struct bsdf *bsdf, const struct material *material, float paint) {
    if (material->is_metal_rough && material->specular > 0 && material->ior > 1) {
        float root = (material->ior - 1) / (material->ior + 1);
        bsdf->coat = paint;
        bsdf->is_burley = material->is_burley;
        bsdf->coat_grazing = material->specular;
        bsdf->coat_head_on =
            vec3_scale(vec3_min(vec3_scale(material->specular_color, root * root), vec3_all(1)),
                       material->specular);
    }
    bsdf->clearcoat = material->clearcoat;
    bsdf->clearcoat_roughness = roughness_of(material->clearcoat_rough);
    bsdf->sheen = material->sheen;
    bsdf->sheen_roughness = material->sheen_rough * material->sheen_rough;
}

static void add_glass(struct bsdf *bsdf, const struct material *material, float share) {
    vec3 color = material->color;
    bsdf->glass = share;
    bsdf->is_thin = material->is_thin;
    bsdf->glass_tint = material->is_metal_rough && !material->is_thin
                           ? vec3_make(sqrtf(color.x), sqrtf(color.y), sqrtf(color.z))
                           : color;
    bsdf->absorption = material->is_thin ? vec3_all(0) : material->absorption;
}

static struct bsdf split_light(const struct material *material) {
    bool has_filter = vec3_largest(material->filter) > 0;
    vec3 filter = has_filter ? material->filter : vec3_all(1 - material->alpha);
    float opacity =
        has_filter ? float_min(material->alpha, 1 - vec3_largest(filter)) : material->alpha;
    struct bsdf bsdf = {.filter = filter,
                        .through = vec3_mean(filter),
                        .opacity = opacity,
                        .is_unlit = material->is_unlit,
                        .emits_behind = material->is_unlit || material->emits_behind,
                        .only_shows = material->is_unlit};
    if (material->is_unlit) {
        bsdf.emission = bsdf.emission_in_air = vec3_scale(material->color, opacity);
        return bsdf;
    }
    float body = opacity * (1 - vec3_largest(material->mirror)),
          dielectric = body * (1 - material->metal),
          paint = dielectric * (1 - material->transmission);
    bsdf.diffuse = vec3_scale(material->color, paint);
    bsdf.vertex_color_share = material->vertex_color_share;
    bsdf.emission = bsdf.emission_in_air = vec3_scale(material->emission, material->alpha);
    bsdf.mirror = vec3_scale(material->mirror, opacity);
    bsdf.metal = body * material->metal;
    bsdf.metal_color = bsdf.metal > 0 ? material->color : vec3_all(0);
    bsdf.translucent = material->translucent;
    bsdf.ior = material->ior;
    bsdf.is_single_bounce = material->is_single_bounce;
    bsdf.roughness = roughness_of(material->rough);
    if (dielectric * material->transmission > 0)
        add_glass(&bsdf, material, dielectric * material->transmission);
    add_layers(&bsdf, material, paint);
    return bsdf;
}

static void set_flags(struct bsdf *bsdf, bool may_be_pane, bool may_be_sharp) {
    bool has_body = bsdf_has_metal(bsdf) || bsdf->glass > 0;
    bsdf->is_pane = may_be_pane && bsdf->glass > 0 && bsdf->roughness == 0;
    bsdf->is_sharp = may_be_sharp && has_body && bsdf->roughness == 0;
    bsdf->lets_through = bsdf->through > 0 || bsdf->is_pane || bsdf->variations & VARIES_ALPHA;
    bsdf->is_specular = bsdf->lets_through || bsdf->glass > 0 || (has_body && bsdf->followed > 0);
    bsdf->is_veil = bsdf->lets_through && bsdf->glass <= 0 && bsdf->followed <= 0 &&
                    !(bsdf->variations & VARIES_MIRROR);
    bsdf->is_matte = !(has_body || bsdf->lets_through || bsdf->coat > 0 || bsdf->clearcoat > 0 ||
                       vec3_largest(bsdf->sheen) > 0 || bsdf->variations & VARIES_MIRROR);
}

static unsigned visibility_of(const struct material *material) {
    unsigned flags = material->visibility;
    if (flags & HIDDEN_UNLESS_CATCHER && !(flags & VISIBLE_AS_CATCHER))
        flags |= HIDDEN_FROM_CAMERA | HIDDEN_FROM_SHADOW;
    return flags & HIDDEN_FROM_SHADOW && vec3_largest(material->emission) <= 0
               ? flags | HIDDEN_FROM_LIGHT
               : flags;
}

struct bsdf bsdf_from_material(const struct material *material, unsigned variations,
                               bool is_thin_slab) {
    struct bsdf bsdf = split_light(material);
    bsdf.variations = variations;
    bsdf.visibility = (uint8_t)visibility_of(material);

    if (bsdf_has_metal(&bsdf))
        bsdf.followed = float_ramp(bsdf.roughness, FOLDED_ROUGHNESS_RAMP);
    if (variations & VARIES_MIRROR && vec3_largest(bsdf.mirror) <= 0)
        bsdf.followed *= float_ramp(bsdf.metal, FOLDED_METAL_RAMP);
    if (bsdf.glass > 0 || bsdf.followed > 0)
        bsdf.thrown = 1;
    else if (bsdf_has_metal(&bsdf) || bsdf.coat > 0)
        bsdf.thrown = float_ramp(bsdf.roughness, THROWN_ROUGHNESS_RAMP);
    set_flags(&bsdf, is_thin_slab || bsdf.is_thin, true);
    return bsdf;
}

struct bsdf bsdf_textured(const struct bsdf *plain, const struct material *material) {
    struct bsdf bsdf = split_light(material);
    bsdf.plain = plain;
    bsdf.beam = plain->beam;
    bsdf.visibility = plain->visibility;
    bsdf.only_shows = plain->only_shows;
    bsdf.followed = plain->followed;
    bsdf.thrown = plain->thrown;
    bsdf_immerse(&bsdf, plain->immersion);
    set_flags(&bsdf, plain->is_pane, plain->is_sharp);
    return bsdf;
}

void bsdf_remove_boundary(struct bsdf *bsdf) {
    bsdf->ior = 1;
    bsdf->roughness = 0;
    bsdf->is_pane = bsdf->lets_through = true;
}

static bool same_layers(const struct bsdf *first, const struct bsdf *second) {
    return first->coat == second->coat && first->is_burley == second->is_burley &&
           first->coat_grazing == second->coat_grazing &&
           vec3_equal(first->coat_head_on, second->coat_head_on) &&
           first->clearcoat == second->clearcoat &&
           first->clearcoat_roughness == second->clearcoat_roughness &&
           vec3_equal(first->sheen, second->sheen) &&
           first->sheen_roughness == second->sheen_roughness;
}

/* Layers dim what lies beneath them. */
bool bsdf_same_optics(const struct bsdf *first, const struct bsdf *second) {
    return vec3_equal(first->mirror, second->mirror) &&
           vec3_equal(first->metal_color, second->metal_color) &&
           vec3_equal(first->glass_tint, second->glass_tint) &&
           vec3_equal(first->absorption, second->absorption) && first->metal == second->metal &&
           first->translucent == second->translucent && first->glass == second->glass &&
           first->ior == second->ior && vec3_equal(first->filter, second->filter) &&
           first->variations == second->variations && first->roughness == second->roughness &&
           first->is_pane == second->is_pane &&
           first->is_single_bounce == second->is_single_bounce && same_layers(first, second);
}

bool bsdf_same_colors(const struct bsdf *first, const struct bsdf *second) {
    return vec3_equal(first->diffuse, second->diffuse) &&
           vec3_equal(first->emission, second->emission) &&
           first->only_shows == second->only_shows && first->is_unlit == second->is_unlit &&
           vec3_equal(first->vertex_color_share, second->vertex_color_share);
}
