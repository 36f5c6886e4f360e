/* Shares rough reflections between neighbouring pixels. A rough lobe blurs what it shows over
 * several pixels, so their frusta sample one and the same image, and pooling them removes grain
 * without removing detail. */
#ifndef RENDER_GLOSS_H
#define RENDER_GLOSS_H
#include "geometry/scene/finish.h"
#include "render/image/image.h"

/* The part of a pixel that came by way of the first rough surface on its paths. */
struct gloss {
    vec3 radiance;
    float coverage; /* the weight with which the pixel sees that surface */
    const struct finish *finish;
    vec3 normal;
    float roughness;
    float blur_pixels; /* the deviation of the filter; 0 leaves the pixel to itself */
};

/* How many pixels' worth of samples the filter pools. */
float gloss_pooled_pixels(float blur_pixels);
/* Adds the filtered gloss, one for each pixel, to the image. */
void gloss_add_to_image(const struct gloss *glosses, struct image *image);
#endif
