/* Draws a picture with depth of field or motion blur, in two rounds. Every pixel first takes one
 * packet of samples. Then each takes as many as the noisiest of its neighbours asked for, since its
 * own first few may have missed a faint streak. Last, pixels that are wholly out of focus pool
 * their samples, as rough reflections do. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_BLUR_H
#define RENDER_INTEGRATORS_TWO_PASS_BLUR_H
#include "render/camera/lens.h"
#include "render/integrators/two_pass/tile.h"

/* Each array has an item for each pixel, and starts zeroed. */
struct blur {
    const struct canvas *canvas;
    const struct lens *lens;
    struct gloss *pools;     /* what gloss_add_to_image must then add to a black image */
    uint32_t *wanted_counts; /* of samples, by pixel, for the next round */
};

/* The tile's corner is in pixels. All tiles must finish the first round before any starts the
 * second. */
void blur_pilot_tile(struct shader *shader, const struct blur *blur, uint32_t left, uint32_t top);
void blur_refine_tile(struct shader *shader, const struct blur *blur, uint32_t left, uint32_t top);
#endif
