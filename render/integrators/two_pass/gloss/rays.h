/* Aims the rays of glossy points, and sums what they find. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_GLOSS_RAYS_H
#define RENDER_INTEGRATORS_TWO_PASS_GLOSS_RAYS_H
#include "render/integrators/two_pass/gloss/paths.h"

void gloss_rays_begin(struct gloss_rays *rays, struct lighting_reader *reader,
                      const struct gloss_settings *settings);
/* Brings the rays of the pixel at `x` and `y` up to `count`. The sums are complete only after a
 * flush. */
void gloss_rays_add(struct gloss_rays *rays, const struct gloss_pixel *pixel, uint32_t x,
                    uint32_t y, uint32_t count, struct tolerance tolerance,
                    struct gloss_sums *sums);
void gloss_rays_flush(struct gloss_rays *rays);
/* The light of the small openings, which the rays above leave out. It is the sum's light itself,
 * not that over its weight. */
void gloss_rays_add_openings(struct gloss_rays *rays, const struct gloss_pixel *pixel, uint32_t x,
                             uint32_t y, struct tolerance tolerance, struct gloss_sums *sums);
#endif
