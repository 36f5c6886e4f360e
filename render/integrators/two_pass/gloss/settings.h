/* What the quality sets for gloss. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_GLOSS_SETTINGS_H
#define RENDER_INTEGRATORS_TWO_PASS_GLOSS_SETTINGS_H
#include <stdint.h>

struct gloss_settings {
    float broad_alpha;  /* a coat this rough casts no rays; a metal must be rougher */
    float noise_levels; /* a pixel takes more rays while its error is above this, of 255 */
    uint32_t most_ray_count, most_lamp_ray_count;
    uint32_t deepest_bounce;
    float moving_noise_levels; /* in place of the above on a mover; the painter sets it */
};
#endif
