#include "radiosity/elements/incoming.h"

#include "radiosity/base/tolerances.h"

/* At a graze, a direction that is a little off would light bumps and lobes without limit. */
#define LEAST_COSINE 0.1f

/* A beam with the share t, at the angle a from the normal, has the tilt T = t tan a and the slant
 * u = t (1 / cos a - 2). So 3 t^2 + 4 u t + u^2 = T^2. Light from all around the horizon has a
 * small root or none, and only as much of a beam as its tilt needs. */
static vec3 beam_of(const struct supply *supply, vec3 normal) {
    float scale = 1 / (vec3_mean(supply->irradiance) + 1e-30f), slant = supply->slant * scale;
    vec3 tilt = vec3_scale(supply->tilt, scale);
    float square = vec3_dot(tilt, tilt), root = (sqrtf(slant * slant + 3 * square) - 2 * slant) / 3,
          share = float_min(float_max(root, sqrtf(square) / STEEPEST_BEAM_TANGENT), 1);
    return vec3_scale(vec3_normalize(vec3_add_scaled(tilt, normal, share)), share);
}

/* The light vector over the fluence. Blending may have left it too long. */
static vec3 bearing_of(const struct supply *supply, vec3 normal) {
    float level = vec3_mean(supply->irradiance);
    if (!(level > 1e-18f))
        return vec3_scale(normal, 0.5f);
    vec3 vector = vec3_add_scaled(normal, supply->tilt, 1 / level);
    return vec3_scale(vector,
                      1 / float_max(2 + supply->slant / level, vec3_length(vector) + 1e-30f));
}

struct incoming incoming_from_supplies(const struct supply *lamps, const struct supply *gathered,
                                       vec3 normal) {
    struct incoming incoming = {.bearing = bearing_of(lamps, normal), beam_of(gathered, normal)};
    for (int channel = 0; channel < 3; channel++)
        incoming.lamp_share.axis[channel] =
            lamps->irradiance.axis[channel] /
            (lamps->irradiance.axis[channel] + gathered->irradiance.axis[channel] + 1e-30f);
    return incoming;
}

static vec3 mix_kinds(const struct incoming *incoming, vec3 of_lamps, vec3 of_rest) {
    return vec3_add(of_rest, vec3_multiply(incoming->lamp_share, vec3_subtract(of_lamps, of_rest)));
}

static float secant_of(vec3 direction, vec3 normal) {
    return 1 /
           float_max(vec3_dot(direction, normal), LEAST_COSINE * vec3_length(direction) + 1e-30f);
}

/* Turning from a direction loses its light; even light is the same every way. */
vec3 incoming_on_bump(const struct incoming *incoming, const struct surface *surface) {
    vec3 normal = surface_smooth_normal(surface);
    float lamps = vec3_dot(surface->bump, incoming->bearing) * secant_of(incoming->bearing, normal),
          beam = vec3_dot(surface->bump, incoming->beam) * secant_of(incoming->beam, normal);
    return mix_kinds(incoming, vec3_all(1 + float_max(lamps, -1)),
                     vec3_all(1 + vec3_length(incoming->beam) * float_max(beam, -1)));
}

/* Of light from one direction. As far as that is out of focus, it is reflected by the albedo. A
 * narrow lobe is taken to miss the rest. */
static vec3 reflect_from(const struct lobes *lobes, enum lobe lobe, vec3 direction, vec3 normal,
                         float focus) {
    if (focus <= 0 || lobes_roughness(lobes, lobe) < INCOMING_NARROW_ALPHA)
        return vec3_scale(lobes->albedos[lobe], 1 - focus);
    direction = vec3_normalize(direction);
    return vec3_blend(lobes->albedos[lobe],
                      vec3_scale(lobes_evaluate(lobes, lobe, direction).value,
                                 PI_F * secant_of(direction, normal)),
                      focus);
}

/* The mean direction of even light is half as long as that of a point. */
static vec3 reflect_lamps(const struct bearings *bearings, const struct lobes *lobes,
                          enum lobe lobe, vec3 normal) {
    vec3 sum = vec3_scale(lobes->albedos[lobe], 1e-12f), total = vec3_all(1e-12f);
    for (const struct lamp_bearing *item = bearings->items;
         item < bearings->items + bearings->count; item++) {
        float irradiance = item->fluence * vec3_dot(item->direction, normal),
              narrowness = float_clamp(2 * vec3_length(item->direction) - 1, 0, 1);
        if (irradiance <= 0)
            continue;
        vec3 light = vec3_scale(item->color, irradiance);
        sum = vec3_add(sum, vec3_multiply(light, reflect_from(lobes, lobe, item->direction, normal,
                                                              narrowness * narrowness)));
        total = vec3_add(total, light);
    }
    return vec3_make(sum.x / total.x, sum.y / total.y, sum.z / total.z);
}

/* A beam with a small share of the light is really a wide one. */
vec3 incoming_reflectance(const struct incoming *incoming, const struct bearings *bearings,
                          const struct surface *surface, const struct lobes *lobes,
                          enum lobe lobe) {
    vec3 normal = surface_smooth_normal(surface),
         rest = reflect_from(lobes, lobe, incoming->beam, normal,
                             vec3_dot(incoming->beam, incoming->beam));
    return vec3_largest(incoming->lamp_share) > 0
               ? mix_kinds(incoming, reflect_lamps(bearings, lobes, lobe, normal), rest)
               : rest;
}
