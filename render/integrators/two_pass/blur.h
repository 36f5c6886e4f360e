/* Draws a picture with depth of field or motion blur, in two rounds. Every pixel first takes one
 * packet of samples. Then each takes as many as the noisiest of its neighbours asked for, since its
 * own first few may have missed a faint streak. Last, pixels that are wholly out of focus pool
 * their samples. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_BLUR_H
#define RENDER_INTEGRATORS_TWO_PASS_BLUR_H
#include "render/camera/lens.h"
#include "render/integrators/two_pass/tile.h"

struct blur {
    const struct canvas *canvas;
    const struct lens *lens;
    uint32_t slice_count; /* of the shutter, of which this is one */
    struct blur_pixel {
        float deviation;    /* of the filter that pools it, in pixels */
        float wanted_count; /* of samples, for the second round */
        float view_count;   /* likewise, for a tiny lamp; 0 if none is near */
        float has_gloss, has_strand;
        float has_own_packet; /* and not a share of one */
    } * pixels;
};

/* The tile's corner is in pixels. All tiles must finish the first round before any starts the
 * second, which leaves the tile's gloss in the shader. */
void blur_pilot_tile(struct shader *shader, const struct blur *blur, uint32_t left, uint32_t top);
void blur_refine_tile(struct shader *shader, const struct blur *blur, uint32_t left, uint32_t top);
/* Once the picture has its gloss. False if memory runs out. */
bool blur_pool(const struct blur *blur);

/* In pixels: how far that gathers. */
enum { BLUR_POOL_REACH = 4 };
#endif
