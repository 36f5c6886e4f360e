#include "geometry/material/layers.h"

#include "geometry/material/albedo.h"
#include "geometry/material/fresnel.h"

/* As KHR_materials_clearcoat fixes it. */
#define CLEARCOAT_IOR 1.5f
/* The mean of Schlick's rise under even light. */
#define MEAN_METAL_RISE (1.0f / 21)

/* A smooth boundary needs no table, and its total reflection has an edge that one would blur. */
static albedos plain_albedos(float alpha, float cosine) {
    return alpha > 0 || cosine < 0 ? albedo_look_up(albedo_table, albedo_place(alpha, cosine))
                                   : (albedos){1, fresnel_metal_rise(cosine)};
}

static albedos index_albedos(float alpha, float cosine, float ior) {
    if (alpha > 0 || cosine < 0)
        return albedo_look_up_index(ior, albedo_place(alpha, cosine));
    ior = float_max(ior, 1 / ior);
    return (albedos){fresnel_dielectric_rise(cosine, ior), 1, 1,
                     fresnel_dielectric(cosine, 1 / ior)};
}

/* The model itself can reflect more than it gets at a graze, so there it is scaled down. */
static float add_sheen(struct lobes *lobes, const struct bsdf *bsdf, float cosine) {
    float albedo =
        albedo_look_up(albedo_table, albedo_place(bsdf->sheen_roughness, cosine))[ALBEDO_SHEEN];
    lobes->sheen = vec3_scale(bsdf->sheen, bsdf->opacity / float_max(albedo, 1));
    lobes->sheen_roughness = bsdf->sheen_roughness;
    lobes->albedos[LOBE_SHEEN] = vec3_scale(lobes->sheen, albedo);
    return 1 - vec3_largest(bsdf->sheen) * float_min(albedo, 1);
}

static float add_clearcoat(struct lobes *lobes, const struct bsdf *bsdf, float cosine,
                           float share) {
    float alpha = bsdf->clearcoat_roughness, head_on = fresnel_head_on(CLEARCOAT_IOR);
    float albedo =
        head_on * plain_albedos(alpha, cosine)[ALBEDO_WHITE] +
        (1 - head_on) * index_albedos(alpha, cosine, CLEARCOAT_IOR)[ALBEDO_DIELECTRIC_RISE];
    share *= bsdf->clearcoat * bsdf->opacity;
    lobes->clearcoat = (struct microfacet){.alpha = alpha,
                                           .head_on = vec3_all(share * head_on),
                                           .dielectric = vec3_all(share * (1 - head_on)),
                                           .ior = CLEARCOAT_IOR};
    lobes->albedos[LOBE_CLEARCOAT] = vec3_all(share * albedo);
    return 1 - bsdf->clearcoat * albedo;
}

float layers_add_top(struct lobes *lobes, const struct bsdf *bsdf, float cosine,
                     float clearcoat_cosine) {
    lobes->albedos[LOBE_SHEEN] = lobes->albedos[LOBE_CLEARCOAT] = vec3_all(0);
    float left = vec3_largest(bsdf->sheen) > 0 ? add_sheen(lobes, bsdf, cosine) : 1;
    return bsdf->clearcoat > 0 ? left * add_clearcoat(lobes, bsdf, clearcoat_cosine, left) : left;
}

/* What one bounce loses comes out after more, each tinted by the mean reflectance F: in all by
 * F E / (1 - F (1 - E)), where E is the mean albedo (Kulla and Conty 2017). */
static void add_metal(struct lobes *lobes, const struct bsdf *bsdf, albedos table, float share) {
    float white = table[ALBEDO_WHITE],
          mean = albedo_look_up(albedo_table,
                                albedo_place(bsdf->roughness, MEAN_COSINE))[ALBEDO_WHITE];
    for (int channel = 0; channel < 3; channel++) {
        float color = bsdf->metal_color.axis[channel],
              fresnel = color + (1 - color) * MEAN_METAL_RISE;
        float regained = fresnel * mean / (1 - fresnel * (1 - mean)) * (1 - white) / white,
              scale = share * bsdf->metal * (bsdf->is_single_bounce ? 1 : 1 + regained);
        lobes->base.head_on.axis[channel] += scale * color;
        lobes->base.metal.axis[channel] = scale * (1 - color);
        lobes->albedos[LOBE_REFLECTION].axis[channel] +=
            scale * (color * white + (1 - color) * table[ALBEDO_METAL_RISE]);
    }
}

/* What its facets lose goes to the paint beneath. Returns the share that the paint gets. */
static float add_coat(struct lobes *lobes, const struct bsdf *bsdf, float white, float rise,
                      float share) {
    vec3 gain = vec3_subtract(vec3_all(bsdf->coat_grazing), bsdf->coat_head_on),
         albedo = vec3_add_scaled(vec3_scale(bsdf->coat_head_on, white), gain, rise);
    share *= bsdf->coat;
    lobes->base.head_on = vec3_add_scaled(lobes->base.head_on, bsdf->coat_head_on, share);
    lobes->base.dielectric = vec3_scale(gain, share);
    lobes->albedos[LOBE_REFLECTION] =
        vec3_add_scaled(lobes->albedos[LOBE_REFLECTION], albedo, share);
    return 1 - vec3_largest(albedo);
}

static void add_glass(struct lobes *lobes, const struct bsdf *bsdf, float white, albedos table,
                      float share) {
    float ratio = lobes->base.ratio, head_on = fresnel_head_on(ratio);
    float total = bsdf->is_thin ? white : table[ratio < 1 ? ALBEDO_LEAVING : ALBEDO_ENTERING];
    float reflected = ratio < 1 ? table[ALBEDO_LEAVING_REFLECTED]
                                : head_on * white + (1 - head_on) * table[ALBEDO_DIELECTRIC_RISE];
    lobes->base.glass = share * bsdf->glass / total;
    lobes->base.tint = vec3_scale(bsdf->glass_tint, lobes->base.glass);
    lobes->albedos[LOBE_REFLECTION] =
        vec3_add(lobes->albedos[LOBE_REFLECTION], vec3_all(lobes->base.glass * reflected));
    enum lobe lobe = bsdf->is_pane ? LOBE_THROUGH : LOBE_REFRACTION;
    lobes->albedos[lobe] =
        vec3_add_scaled(lobes->albedos[lobe], lobes->base.tint, float_max(total - reflected, 0));
}

/* Returns the share that the paint gets under its coat. */
static float add_specular(struct lobes *lobes, const struct bsdf *bsdf, bool is_back, float cosine,
                          float share) {
    albedos table = plain_albedos(bsdf->roughness, cosine);
    float mirror_share = bsdf->is_single_bounce ? share * table[ALBEDO_WHITE] : share;
    lobes->albedos[LOBE_REFLECTION] = vec3_scale(bsdf->mirror, mirror_share);
    lobes->base =
        (struct microfacet){.alpha = bsdf->roughness,
                            .head_on = vec3_scale(bsdf->mirror, mirror_share / table[ALBEDO_WHITE]),
                            .ior = bsdf->ior,
                            .ratio = bsdf_index_ratio(bsdf, is_back),
                            .is_thin = bsdf->is_thin};
    if (bsdf->metal > 0)
        add_metal(lobes, bsdf, table, share);
    if (bsdf->coat <= 0 && bsdf->glass <= 0)
        return 1;
    albedos by_index = index_albedos(bsdf->roughness, cosine, bsdf->ior);
    if (bsdf->glass > 0)
        add_glass(lobes, bsdf, table[ALBEDO_WHITE], by_index, share);
    return bsdf->coat > 0
               ? add_coat(lobes, bsdf, table[ALBEDO_WHITE], by_index[ALBEDO_DIELECTRIC_RISE], share)
               : 1;
}

/* The albedo of Burley's diffuse lobe (2015), (1 - F_V / 2) (1 - F_L / 2) + R (F_L + F_V + F_L F_V
 * (R - 1)), where F is Schlick's rise and R = rough (1 + L.V). This is its integral over L. */
static float burley_albedo(float alpha, float cosine) {
    const float rough = sqrtf(alpha), plain = 1 - MEAN_METAL_RISE / 2;
    if (cosine < 0)
        return plain * plain + 0.1088f * rough + 0.0035f * alpha;
    float rise = fresnel_metal_rise(cosine);
    return plain * (1 - rise / 2) + rough * (1 - rise) * (4 + cosine) / 84 +
           rough * rise * (1 + 2 * cosine / 3) +
           alpha * rise * (35 + 12 * cosine - 9 * cosine * cosine) / 504;
}

/* From the share that its coat leaves. Unlike Blender 3's, it never gives more than it gets. */
static float burley_share(const struct bsdf *bsdf, vec3 diffuse, float cosine, float left) {
    float wanted = burley_albedo(bsdf->roughness, cosine), color = vec3_largest(diffuse);
    return wanted * color > left * bsdf->coat ? left * bsdf->coat / color : wanted;
}

void layers_add_base(struct lobes *lobes, const struct bsdf *bsdf,
                     const struct incidence *incidence, float cosine, float share) {
    lobes->albedos[LOBE_THROUGH] = bsdf->filter;
    lobes->albedos[LOBE_REFLECTION] = vec3_scale(bsdf->mirror, share);
    lobes->albedos[LOBE_REFRACTION] = vec3_all(0);
    vec3 diffuse = bsdf_diffuse(bsdf, incidence->vertex_color);
    if (!bsdf->is_matte && !bsdf->is_unlit) {
        float left = add_specular(lobes, bsdf, incidence->is_back, cosine, share);
        share *=
            bsdf->is_burley && bsdf->coat > 0 ? burley_share(bsdf, diffuse, cosine, left) : left;
    }
    diffuse = vec3_scale(diffuse, share);
    lobes->albedos[LOBE_DIFFUSE] = vec3_scale(diffuse, 1 - bsdf->translucent);
    lobes->albedos[LOBE_TRANSLUCENCY] = vec3_scale(diffuse, bsdf->translucent);
}

/* The mean albedos of all that pass one does not follow. Returns the share that the top layers
 * leave. */
static float fold_lobes(const struct bsdf *bsdf, vec3 vertex_color, struct lobes *lobes) {
    struct bsdf rest = *bsdf;
    rest.mirror = vec3_scale(bsdf->mirror, 1 - bsdf->followed);
    rest.metal *= 1 - bsdf->followed;
    rest.glass = 0;
    float left = layers_add_top(lobes, &rest, MEAN_COSINE, MEAN_COSINE);
    layers_add_base(lobes, &rest, &(struct incidence){.vertex_color = vertex_color}, MEAN_COSINE,
                    left);
    return left;
}

vec3 bsdf_thrown_albedo(const struct bsdf *bsdf) {
    if (bsdf->is_matte)
        return vec3_all(0);
    struct lobes lobes;
    fold_lobes(bsdf, vec3_all(1), &lobes);
    return vec3_add_scaled(lobes.albedos[LOBE_CLEARCOAT], lobes.albedos[LOBE_REFLECTION],
                           bsdf->thrown);
}

struct bsdf bsdf_fold(const struct bsdf *bsdf, vec3 vertex_color) {
    struct bsdf folded = *bsdf;
    folded.diffuse = bsdf_diffuse(bsdf, vertex_color);
    folded.vertex_color_share = vec3_all(0);
    if (bsdf->is_matte)
        return folded;
    struct lobes lobes;
    float left = fold_lobes(bsdf, vertex_color, &lobes);
    folded.diffuse = vec3_all(0);
    for (enum lobe lobe = LOBE_REFLECTION; lobe < LOBE_COUNT; lobe++)
        folded.diffuse = vec3_add(folded.diffuse, lobes.albedos[lobe]);
    folded.mirror = vec3_scale(bsdf->mirror, left * bsdf->followed);
    folded.metal *= left * bsdf->followed;
    folded.glass *= left;
    folded.coat = folded.clearcoat = 0;
    folded.sheen = vec3_all(0);
    return folded;
}

vec3 bsdf_passed(const struct bsdf *bsdf, float cosine, bool is_unbent) {
    if (!(bsdf->is_pane || (is_unbent && bsdf->glass > 0)))
        return bsdf->filter;
    struct lobes top;
    cosine = float_min(cosine, 1);
    return vec3_add_scaled(bsdf->filter, bsdf->glass_tint,
                           layers_add_top(&top, bsdf, cosine, cosine) * bsdf->glass *
                               (1 - fresnel_dielectric(cosine, bsdf->ior)));
}
