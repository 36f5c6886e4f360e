/* Pass two (Wallace, Cohen and Greenberg 1987). A frustum is a packet of rays that looks at the lit
 * scene. Diffuse light comes from pass one; at a smooth surface the rays go on as a new frustum
 * about the mirror or refracted direction. Rougher lobes are noted as gloss.
 *
 * Rays that land together are shaded once, so a pixel can afford many. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_FRUSTUM_H
#define RENDER_INTEGRATORS_TWO_PASS_FRUSTUM_H
#include "render/integrators/two_pass/shader.h"

/* What a ray brings back. */
struct split_radiance {
    vec3 sharp;
    vec3 glossy; /* a guess at what its gloss will add, by which to judge an edge */
};

/* Traces eye rays, which are the pixel's samples from `first_sample` on. Each adds to its pixel's
 * gloss with the weight 1. Leaves the distances to their first hits. */
void frustum_trace_eye(struct shader *shader, struct packet *packet, uint32_t first_sample,
                       struct split_radiance radiances[PACKET_SIZE]);
#endif
