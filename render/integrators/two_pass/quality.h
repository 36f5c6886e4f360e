/* What each step of the one quality knob sets. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_QUALITY_H
#define RENDER_INTEGRATORS_TWO_PASS_QUALITY_H
#include "radiosity/base/settings.h"
#include "render/integrators/options.h"
#include "render/integrators/two_pass/gloss/settings.h"

struct pixel_settings {
    uint32_t most_sample_count, most_blur_sample_count;
    uint32_t most_slice_count; /* of the shutter: a power of two */
    float noise_levels; /* a pixel takes more samples while its error is above this, of 255 */
    uint32_t
        deepest_bounce; /* the reflections of a frustum; what it passes through does not count */
    struct gloss_settings gloss;
    bool shares_edges; /* squares of four pixels share a packet even across an edge */
    bool is_matte;     /* every lobe is taken for a broad one */
};

struct quality_settings {
    struct lighting_settings lighting;
    struct pixel_settings pixels;
};

struct quality_settings quality_settings(enum quality quality);
#endif
