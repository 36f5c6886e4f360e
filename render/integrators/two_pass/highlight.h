/* Lamps as a rough surface reflects them. The rays of a frustum would find a small bright lamp only
 * now and then, as grain, so they leave lamps out after a rough reflection and this stands in. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_HIGHLIGHT_H
#define RENDER_INTEGRATORS_TWO_PASS_HIGHLIGHT_H
#include "radiosity/lighting.h"

/* The radiance sent back along a ray that travels in `direction`. */
vec3 highlight_radiance(struct lighting_reader *reader, const struct surface *surface,
                        vec3 direction, uint32_t ray_count, uint32_t seed);
#endif
