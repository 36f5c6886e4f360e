#include "render/integrators/two_pass/response.h"

#include "render/integrators/two_pass/gloss/highlight.h"

/* Of the alpha from which a lobe casts no rays, that at which it starts to hand over. */
#define HANDOVER_SHARE 0.67f
/* Against a coat, how much rougher a metal must be: it shows twenty times the error. */
#define METAL_ALPHA_RATIO 1.7f
/* Below this cosine of the view a lobe counts as narrower, down to this share of its alpha. */
#define GRAZING_VIEW_COSINE 0.4f
#define GRAZING_NARROWING 0.4f

static float broad_share(const struct pixel_settings *settings, float alpha, float metal) {
    float limit =
        settings->gloss.broad_alpha * (1 + (METAL_ALPHA_RATIO - 1) * sqrtf(float_min(metal, 1)));
    return settings->is_matte ? 1 : float_ramp(alpha, HANDOVER_SHARE * limit, limit);
}

/* At a graze even a rough lobe sees mostly what lies ahead, and reflects much of it. */
static float base_broad_share(const struct pixel_settings *settings, const struct bsdf *bsdf,
                              float cosine) {
    float narrowing = float_clamp(cosine / GRAZING_VIEW_COSINE, GRAZING_NARROWING, 1);
    return broad_share(settings, narrowing * bsdf->roughness,
                       bsdf->metal + vec3_largest(bsdf->mirror));
}

static void divide_lobes(struct response *response, const struct pixel_settings *settings,
                         const struct bsdf *bsdf) {
    float *broad = response->broad_shares;
    broad[LOBE_THROUGH] = 0;
    broad[LOBE_REFLECTION] = base_broad_share(
        settings, bsdf, -vec3_dot(response->lobes.direction, response->lobes.shading_normal));
    broad[LOBE_REFRACTION] = settings->is_matte;
    broad[LOBE_CLEARCOAT] =
        bsdf->clearcoat > 0 ? broad_share(settings, bsdf->clearcoat_roughness, 0) : 0;
    broad[LOBE_SHEEN] = 1;
    for (enum lobe lobe = 0; lobe < LOBE_DIFFUSE; lobe++) {
        bool has_it = lobes_have(&response->lobes, lobe),
             is_followed = lobe == LOBE_THROUGH ||
                           (lobe < LOBE_CLEARCOAT && bsdf->is_sharp && !settings->is_matte);
        broad[lobe] = has_it ? broad[lobe] : 0;
        response->gloss_shares[lobe] = has_it && !is_followed ? 1 - broad[lobe] : 0;
        response->followed_lobes |= (unsigned)(has_it && is_followed) << lobe;
        response->needs_light |= broad[lobe] > 0;
        response->has_gloss |= response->gloss_shares[lobe] > 0;
    }
}

void response_prepare(struct response *response, const struct pixel_settings *settings,
                      const struct surface *surface, vec3 direction) {
    response->is_matte = surface->bsdf->is_matte;
    response->has_gloss = false;
    response->followed_lobes = 0;
    if (response->is_matte) {
        response->diffuse = bsdf_diffuse(surface->bsdf, surface->vertex_color);
        response->needs_light = vec3_largest(response->diffuse) > 0;
        return;
    }
    surface_lobes(surface, surface->bsdf, direction, &response->lobes);
    response->diffuse =
        vec3_add(response->lobes.albedos[LOBE_DIFFUSE], response->lobes.albedos[LOBE_TRANSLUCENCY]);
    response->needs_light = vec3_largest(response->diffuse) > 0;
    divide_lobes(response, settings, surface->bsdf);
}

/* A lobe that is narrow, and yet may cast no rays, has only its albedo to go by. */
static vec3 broad_reflectance(const struct lobes *lobes, enum lobe lobe,
                              const struct surface *surface, const struct incoming *incoming,
                              const struct bearings *bearings) {
    return lobe == LOBE_REFRACTION || lobes_roughness(lobes, lobe) < INCOMING_NARROW_ALPHA
               ? lobes->albedos[lobe]
               : incoming_reflectance(incoming, bearings, surface, lobes, lobe);
}

vec3 response_radiance(const struct response *response, const struct lamps *lamps,
                       const struct surface *surface, const struct shading *white) {
    vec3 radiance = vec3_multiply(response->diffuse, shading_on_bump(white, surface));
    struct bearings bearings; /* filled only as far as it is used */
    bearings.count = 0;
    for (enum lobe lobe = LOBE_REFLECTION; lobe < LOBE_DIFFUSE && !response->is_matte; lobe++) {
        if (response->broad_shares[lobe] <= 0)
            continue;
        if (!bearings.count && vec3_largest(white->incoming.lamp_share) > 0)
            bearings_find(&bearings, lamps, surface->position, surface_smooth_normal(surface),
                          white->incoming.bearing);
        vec3 reflectance =
            broad_reflectance(&response->lobes, lobe, surface, &white->incoming, &bearings);
        radiance = vec3_add_scaled(radiance, vec3_multiply(reflectance, white->light),
                                   response->broad_shares[lobe]);
    }
    return radiance;
}

vec3 response_add_gloss(const struct response *response, const struct lighting *lighting,
                        const struct surface *surface, const struct sight *sight,
                        struct gloss_pixel layers[GLOSS_LAYER_COUNT]) {
    vec3 guess = vec3_all(0),
         ambient = sight->fills_pixel ? guess : lighting_ambient(lighting, surface);
    for (enum lobe lobe = LOBE_REFLECTION; lobe < LOBE_SHEEN; lobe++) {
        float share = response->gloss_shares[lobe];
        if (share <= 0)
            continue;
        const struct glossy_point *point =
            gloss_add(layers, lighting->scene, surface, sight, &response->lobes, lobe, share);
        float lamps = point && !sight->fills_pixel
                          ? highlight_guess(&lighting->sources.lamps, point, vec3_mean(ambient))
                          : 0;
        guess = vec3_add_scaled(
            guess, vec3_multiply(response->lobes.albedos[lobe], vec3_add(ambient, vec3_all(lamps))),
            share);
    }
    return guess;
}

bool response_may_need_light(const struct pixel_settings *settings, const struct bsdf *bsdf) {
    return bsdf_scatters_diffusely(bsdf) ||
           (!bsdf->is_matte && base_broad_share(settings, bsdf, 1) > 0);
}

int response_layer_count(const struct pixel_settings *settings, const struct bsdf *bsdf,
                         float least_cosine) {
    if (bsdf->is_matte || settings->is_matte)
        return 0;
    bool varies = bsdf->variations & VARIES_MIRROR,
         has_base = bsdf->coat > 0 || bsdf_has_metal(bsdf);
    if (bsdf->clearcoat > 0 || (bsdf->glass > 0 && (varies || !bsdf->is_sharp)))
        return 2;
    return varies ||
           (has_base && !bsdf->is_sharp && base_broad_share(settings, bsdf, least_cosine) < 1);
}
