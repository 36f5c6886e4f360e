/* Shares rough reflections between neighbouring pixels. A rough lobe blurs what it shows over
 * several pixels, so their frusta sample one and the same image, and pooling them removes grain
 * without removing detail. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_GLOSS_H
#define RENDER_INTEGRATORS_TWO_PASS_GLOSS_H
#include "render/film/film.h"
#include "render/integrators/two_pass/quality.h"

#define WIDEST_BLUR_PIXELS 2.0f

/* The part of a pixel that came by way of the first rough surface on its paths. */
struct gloss {
    vec3 radiance;
    float coverage;       /* the weight with which the pixel sees that surface */
    uint64_t bsdf_number; /* or 0. Not a pointer, as ranks exchange these. */
    vec3 normal;
    float roughness;
    float depth;          /* the mean count of smooth surfaces before that one */
    float blur_pixels;    /* the deviation of the filter; 0 leaves the pixel to itself */
    float variance;       /* of the radiance, in squared levels of the whole pixel */
    float sample_count;   /* behind that */
    float widened_pixels; /* room for gloss_widen to work in */
};

/* How many pixels' worth of samples the filter pools. */
float gloss_pooled_pixels(float blur_pixels);
/* A pixel's few rays measure its blur poorly, and may all miss a bright thing that its neighbours
 * found. So this takes each blur from the neighbourhood, and widens it where grain would be left.
 */
void gloss_widen(struct gloss *glosses, const struct film *film);
/* For each pixel, the samples that the noise around it calls for if it took fewer, or else 0. A
 * pixel that judges by its own stops early when they miss a small bright thing, and is left too
 * dark. */
void gloss_plan_samples(const struct gloss *glosses, const struct film *film,
                        const struct pixel_settings *settings, uint32_t *wanted_counts);
/* Adds the filtered gloss, one for each pixel, to the image. */
void gloss_add_to_image(const struct gloss *glosses, struct film *film);
#endif
