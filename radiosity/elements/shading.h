/* What pass two asks of the elements: the light on a surface, and how its bumps take that. */
#ifndef RADIOSITY_ELEMENTS_SHADING_H
#define RADIOSITY_ELEMENTS_SHADING_H
#include "radiosity/elements/interpolate.h"

/* The radiance if the surface were white and had no bumps. A translucent one has its share from
 * behind. */
struct shading shading_of_white(struct lighting_reader *reader, const struct receiver *receiver);

/* The beam's share of the irradiance, per unit of its cosine to the surface without bumps. */
static inline float shading_beam_strength(const struct shading *shading,
                                          const struct surface *surface) {
    /* At a graze, a beam that is a little off would light the bumps without limit. */
    const float least_cosine = 0.1f;
    float share = vec3_length(shading->beam);
    return share * share /
           float_max(vec3_dot(shading->beam, surface_smooth_normal(surface)),
                     least_cosine * share + 1e-30f);
}

/* The light on a bump. Turning from the beam loses light; the even part is the same every way. */
static inline vec3 shading_on_bump(const struct shading *shading, const struct surface *surface) {
    if (!(surface->bsdf->plain->variations & VARIES_NORMAL))
        return shading->light;
    float gain = shading_beam_strength(shading, surface) *
                 vec3_dot(surface->bump, vec3_normalize(shading->beam));
    return vec3_scale(shading->light, 1 + float_max(gain, -vec3_length(shading->beam)));
}

/* A narrower lobe would turn the errors of the beam into blotches. */
#define SHADING_NARROW_ALPHA 0.1f

/* The share of the light that a lobe sends toward its ray. Even light is reflected by the albedo,
 * and so is a beam as far as it is out of focus. A narrow lobe is taken to miss the beam. */
static inline vec3 shading_reflectance(const struct shading *shading, const struct surface *surface,
                                       const struct lobes *lobes, enum lobe lobe) {
    float share = vec3_length(shading->beam);
    vec3 even = vec3_scale(lobes->albedos[lobe], 1 - share * shading->beam_focus);
    if (share <= 0 || lobes_roughness(lobes, lobe) < SHADING_NARROW_ALPHA)
        return even;
    return vec3_add_scaled(even,
                           lobes_evaluate(lobes, lobe, vec3_scale(shading->beam, 1 / share)).value,
                           PI_F * shading->beam_focus * shading_beam_strength(shading, surface));
}

/* A slanted surface stretches a pixel one way; this is the side of a square of the same area. */
static inline float shading_footprint(float width, const struct surface *surface, vec3 direction) {
    return width /
           sqrtf(float_max(fabsf(vec3_dot(surface_smooth_normal(surface), direction)), 0.04f));
}
#endif
