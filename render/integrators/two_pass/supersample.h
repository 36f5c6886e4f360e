/* Adaptive anti-aliasing: a pixel takes packets of samples until its error is too small to see. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_SUPERSAMPLE_H
#define RENDER_INTEGRATORS_TWO_PASS_SUPERSAMPLE_H
#include "render/camera/eye.h"
#include "render/integrators/two_pass/frustum.h"

/* The side of the cell for which each ray of a pixel's packet stands. */
#define SAMPLE_PIXELS 0.25f

/* Of a pixel's samples so far. Starts zeroed. */
struct moments {
    vec3 sharp_sum;
    vec3 sum, square_sum; /* with the guess at the gloss */
    uint32_t count;
};

/* Traces a packet of eye rays, and leaves in it the distances to their first hits. */
void supersample_add(struct shader *shader, struct packet *packet, struct moments *moments);
/* In levels of 255, as the screen will show it. */
float supersample_error(const struct shader *shader, const struct moments *moments, float emission);
/* Returns the mean without the gloss, which it scales to match. */
vec3 supersample_finish(struct shader *shader, const struct moments *moments);

struct supersampler {
    struct shader *shader;
    struct view view;
    struct pattern first_pattern;
    uint32_t left, top; /* of the tile */
    bool is_view_clear; /* of strands, in the block at hand */
};

/* Returns the pixel without its gloss. `emission` is the radiance of anything bright that is known
 * to touch the pixel. */
vec3 supersample_pixel(const struct supersampler *sampler, uint32_t x, uint32_t y, float emission);

enum { SQUARE_PIXEL_COUNT = 4 };

/* Tries one packet for 2 by 2 pixels; false if they need more. Gives them row by row, without their
 * gloss. */
bool supersample_square(const struct supersampler *sampler, uint32_t x, uint32_t y,
                        vec3 sharps[SQUARE_PIXEL_COUNT]);
/* The same for a packet that is aimed at each of the four in turn. */
bool supersample_share(struct shader *shader, struct packet *packet, bool is_view_clear,
                       vec3 sharps[SQUARE_PIXEL_COUNT]);
#endif
