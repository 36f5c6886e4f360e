/* Draws one tile of the picture, with a one-pixel box filter. A few rays pilot each block of
 * pixels. Where one diffuse surface fills it and the light is smooth, only its corners are shaded.
 * Elsewhere seven rays pilot each pixel: one that a diffuse surface fills is shaded once, and any
 * other is supersampled. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_TILE_H
#define RENDER_INTEGRATORS_TWO_PASS_TILE_H
#include "render/integrators/two_pass/shader.h"
#include "render/integrators/two_pass/tiles.h"

struct canvas {
    struct view camera; /* as scene_camera gives it */
    struct film *film;
};

/* The tile's corner is in pixels, and `blocks` is as slice_blocks gives it. Its gloss is left in
 * the shader. */
void tile_draw(struct shader *shader, const struct canvas *canvas, uint32_t left, uint32_t top,
               unsigned blocks);
#endif
