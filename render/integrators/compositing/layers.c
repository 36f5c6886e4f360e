#include "render/integrators/compositing/layers.h"

/* Sums of weights that should be 0 or 1 are off by less than this, which is one level of 16 bits.
 */
#define ALPHA_ROUNDING 0x1p-16f

/* The share of their light that the catchers lose (differential rendering: Debevec 1998). */
static float shadow_of(const struct light_parts *parts, const struct light_parts *bare) {
    return parts->catcher > 0 && bare->caught > 0
               ? float_max(1 - parts->caught / parts->catcher * bare->catcher / bare->caught, 0)
               : 0;
}

float layers_alpha(const struct light_parts *parts, const struct light_parts *bare) {
    float alpha = 1 - parts->clear + (bare ? parts->catcher * shadow_of(parts, bare) : 0);
    return alpha < ALPHA_ROUNDING ? 0 : alpha > 1 - ALPHA_ROUNDING ? 1 : alpha;
}

/* The others may exceed the colour by their rounding, and then give way. */
static void split_color(vec3 color, const struct light_parts *parts, vec3 lights[PASS_COUNT]) {
    vec3 sum = vec3_add(parts->emission, vec3_add(parts->direct, parts->indirect)), factor;
    for (int channel = 0; channel < 3; channel++)
        factor.axis[channel] = sum.axis[channel] > float_max(color.axis[channel], 0)
                                   ? color.axis[channel] / sum.axis[channel]
                                   : 1;
    lights[PASS_EMISSION] = vec3_multiply(parts->emission, factor);
    lights[PASS_DIRECT] = vec3_multiply(parts->direct, factor);
    lights[PASS_INDIRECT] = vec3_multiply(parts->indirect, factor);
    lights[PASS_SPECULAR] = vec3_max(vec3_subtract(color, sum), vec3_all(0));
}

void layers_fill(struct image *image, const struct light_parts *parts,
                 const struct light_parts *bare) {
#pragma omp parallel for
    for (size_t index = 0; index < (size_t)image->width * image->height; index++) {
        if (image->alpha)
            image->alpha[index] = layers_alpha(&parts[index], bare ? &bare[index] : NULL);
        vec3 lights[PASS_COUNT];
        split_color(image->pixels[index], &parts[index], lights);
        for (enum pass pass = PASS_EMISSION; pass < PASS_COUNT; pass++)
            if (image->passes[pass])
                ((vec3 *)image->passes[pass])[index] = lights[pass];
    }
}

void layers_back_highlights(struct image *image, const struct light_parts *parts, float gain) {
#pragma omp parallel for
    for (size_t index = 0; index < (size_t)image->width * image->height; index++) {
        float *alpha = &image->alpha[index];
        if (*alpha == 1)
            continue;
        vec3 lights[PASS_COUNT];
        split_color(image->pixels[index], &parts[index], lights);
        *alpha = float_clamp(gain * vec3_largest(lights[PASS_SPECULAR]), *alpha, 1);
    }
}
