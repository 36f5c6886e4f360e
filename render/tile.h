/* Draws one tile of the picture, with a one-pixel box filter. Seven rays, at its corners and
 * inside, tell whether a pixel lies on one diffuse surface; such a pixel is shaded once. Any other
 * takes packets of samples until its error is too small to see. */
#ifndef RENDER_TILE_H
#define RENDER_TILE_H
#include "render/frustum.h"

enum { TILE_SIZE = 16 };

struct canvas {
    struct affine camera; /* as scene_camera gives it */
    struct image *image;
    struct gloss
        *glosses; /* takes each pixel's glossy part instead of the image; NULL if none is rough */
};

/* The tile's corner is in pixels. */
void tile_draw(struct shader *shader, const struct canvas *canvas, uint32_t left, uint32_t top);
#endif
