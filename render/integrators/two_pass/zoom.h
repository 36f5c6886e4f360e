/* Samples a pixel that has a strand in it. The pixel is cut into 4 by 4 cells, and so again is each
 * cell whose ray passes near a strand, until the cells are as fine as that is. Every cell that is
 * left whole then takes new samples, which count by its area. So the rays go where the strand is,
 * in a mirror as in plain view, and the mean has no bias. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_ZOOM_H
#define RENDER_INTEGRATORS_TWO_PASS_ZOOM_H
#include "render/integrators/two_pass/shader.h"

/* For the shader's pixel, which is at this place in the picture. Its samples are at least as dense
 * as `even_count` over all of it. Returns it without its gloss, which it notes afresh. */
vec3 zoom_pixel(struct shader *shader, uint32_t x, uint32_t y, uint32_t even_count);
/* For a lamp that is both tiny and blurred: the mean of so many sharp views, each through one point
 * of the lens at one time. They are a multiple of a packet. Leaves the pixel no gloss. */
vec3 zoom_views(struct shader *shader, uint32_t x, uint32_t y, uint32_t view_count,
                uint32_t even_count);
#endif
