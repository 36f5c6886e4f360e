/* What each step of the one quality knob sets. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_QUALITY_H
#define RENDER_INTEGRATORS_TWO_PASS_QUALITY_H
#include "radiosity/base/settings.h"
#include "render/integrators/options.h"

struct pixel_settings {
    uint32_t most_sample_count, most_blur_sample_count;
    float noise_levels;      /* a pixel takes more samples while its error is above this, of 255 */
    uint32_t deepest_bounce; /* of a reflection frustum */
    uint32_t highlight_ray_count;
    bool shares_edges; /* squares of four pixels share a packet even across an edge */
    bool is_matte;     /* no ray goes on from a specular surface */
};

struct quality_settings {
    struct lighting_settings lighting;
    struct pixel_settings pixels;
};

struct quality_settings quality_settings(enum quality quality);
#endif
