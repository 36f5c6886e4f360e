/* Finds the radiance of one layer of a tile's gloss. Every pixel takes a few rays, and then more
 * where the noise around it would show through the filter. A pixel that judged by its own rays
 * would stop early when they miss a small bright thing, and be left too dark. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_GLOSS_RESOLVE_H
#define RENDER_INTEGRATORS_TWO_PASS_GLOSS_RESOLVE_H
#include "radiosity/elements/state.h"
#include "render/integrators/two_pass/gloss/filter.h"
#include "render/integrators/two_pass/gloss/points.h"
#include "render/integrators/two_pass/gloss/settings.h"

struct gloss_job {
    struct lighting_reader *reader;
    const struct gloss_settings *settings;
    const struct gloss_tile *tile;
    const struct affine *camera; /* as scene_camera gives it */
    struct film *film;           /* which has the rest of the tile's light */
    uint32_t left, top;
};

/* Fills the tile's part of the layer, and adds to the picture the highlights that need no filter.
 */
void gloss_resolve(const struct gloss_job *job, int layer_index, const struct gloss_layer *layer);
#endif
