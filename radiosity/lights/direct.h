/* Light straight from the lamps: for each, its exact unshadowed irradiance times the traced share
 * of it that is in view (the ratio estimator of Heitz, Hill and McGuire 2018). A few rays probe
 * each lamp, and more follow only where it is partly hidden. */
#ifndef RADIOSITY_LIGHTS_DIRECT_H
#define RADIOSITY_LIGHTS_DIRECT_H
#include "geometry/scene/terminator.h"
#include "radiosity/base/settings.h"
#include "radiosity/lights/color_share.h"
#include "radiosity/lights/lamps.h"
#include "radiosity/lights/opening.h"

/* Irradiance at a point, and how it changes nearby. */
struct irradiance {
    vec3 value;
    vec3 tilt;   /* its relative change as the normal leans */
    float slant; /* the mean of 1 / cosine over its light, less the 2 that even light has */
    float error; /* the relative error to expect from interpolating it over one cell */
    float noise; /* of gathered light: the standard deviation of the mean channel */
    color_share direct_share; /* of gathered light, if the settings ask: that from the sky and broad
                                 emitters */
};

static inline vec3 irradiance_direct_part(const struct irradiance *light) {
    return color_share_apply(light->direct_share, light->value);
}

/* Moves toward another by a share. The tilt and the slant go by the light that each gives. */
static inline void irradiance_blend(struct irradiance *light, const struct irradiance *other,
                                    float share) {
    vec3 value = vec3_blend(light->value, other->value, share);
    if (light->direct_share | other->direct_share)
        light->direct_share = color_share_of(
            vec3_blend(irradiance_direct_part(light), irradiance_direct_part(other), share), value);
    light->value = value;
    float part = share * vec3_mean(other->value) / (vec3_mean(light->value) + 1e-30f);
    light->tilt = vec3_blend(light->tilt, other->tilt, part);
    light->slant += (other->slant - light->slant) * part;
}

/* What a white diffuse surface sends back, and the inverse: the one place where pi converts. */
static inline vec3 radiance_from_irradiance(vec3 irradiance) {
    return vec3_scale(irradiance, 1 / PI_F);
}
static inline vec3 irradiance_from_radiance(vec3 radiance) {
    return vec3_scale(radiance, PI_F);
}

/* How much a relative error in irradiance shows, against the same error on a white pixel. sRGB is
 * nearly a square root, and clips. The floor keeps dark and bright places fit for a new exposure.
 */
static inline float error_visibility(const struct viewing *viewing, float reflectance,
                                     float irradiance) {
    float radiance = viewing_expose(viewing, reflectance * irradiance / PI_F);
    return float_max(radiance < 1 ? sqrtf(radiance) * viewing_contrast(viewing, radiance)
                                  : float_min(1, 2 / radiance),
                     0.2f);
}

struct lamp_parts {
    vec3 small_irradiance; /* that comes straight from small lamps */
    vec3 large_vector;     /* the rest, times its mean direction */
};

struct direct_query {
    vec3 position, normal; /* the position is already clear of its surface */
    struct terminator terminator;
    /* Where the probes start, in turn. With no `cell_size`, the other rays start there too. */
    const vec3 *origins;
    uint32_t origin_count;
    float cell_size;
    float pixel_width;         /* on the surface; the shadows of cut-outs are no sharper */
    float other_irradiance;    /* against which the noise and error of this light are judged */
    float expected_irradiance; /* from these lamps, as points nearby have it; 0 if unknown */
    float near_reach;          /* within which the lamps fade out; 0 if they never do */
    uint32_t seed;
    bool is_timed; /* its rays spread over the shutter, which suits only a point that is still */
    struct shadow_settings settings;
    const struct openings *openings;    /* NULL, or those through which a lamp deserves more rays */
    const struct lamp_source *left_out; /* whose light is found some other way */
    uint32_t left_out_count;
    struct lamp_parts *parts; /* if not NULL, they are added to it */
};

/* The share of a lamp at this distance that is left by a `near_reach`. */
static inline float direct_far_share(float distance, float near_reach) {
    return float_ramp(distance, near_reach / 2, near_reach);
}

/* Adds the rays that it casts to `ray_count`. */
struct irradiance direct_light(const struct scene *scene, const struct lamps *lamps,
                               const struct direct_query *query, uint64_t *ray_count);
#endif
