/* Draws one tile of the picture, with a one-pixel box filter. Seven rays, at its corners and
 * inside, tell whether a pixel lies on one diffuse surface; such a pixel is shaded once. Any other
 * takes packets of samples until its error is too small to see. */
#ifndef RENDER_TILE_H
#define RENDER_TILE_H
#include "render/frustum.h"

enum { TILE_SIZE = 16 };

/* `camera` is as scene_camera gives it. The tile's corner is in pixels. */
void tile_draw(struct shader *shader, const struct affine *camera, struct image *image,
               uint32_t left, uint32_t top);
#endif
