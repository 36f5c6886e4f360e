#include "radiosity/elements/shading.h"

#include "radiosity/elements/micropolygon.h"

struct shading shading_of_white(struct lighting_reader *reader, const struct receiver *receiver) {
    struct surface smooth = *receiver->surface;
    smooth.shading_normal = surface_smooth_normal(&smooth);
    smooth.bump = vec3_all(0);
    struct receiver side = *receiver;
    side.surface = &smooth;
    struct shading shading = micropolygon_irradiance(reader, &side);
    float translucent = smooth.bsdf->translucent;
    if (translucent > 0) {
        smooth = surface_other_side(smooth);
        struct shading other = micropolygon_irradiance(reader, &side);
        float front = (1 - translucent) * vec3_mean(shading.light);
        shading.light = vec3_blend(shading.light, other.light, translucent);
        shading.beam = vec3_scale(shading.beam, front / (vec3_mean(shading.light) + 1e-30f));
        shading.smooth_pixels = float_min(shading.smooth_pixels, other.smooth_pixels);
    }
    shading.light = radiance_from_irradiance(shading.light);
    return shading;
}
