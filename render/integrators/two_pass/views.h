/* The views that explain a picture: its patches, its elements and its irradiance. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_VIEWS_H
#define RENDER_INTEGRATORS_TWO_PASS_VIEWS_H
#include "render/integrators/two_pass/tile.h"

/* The tile's corner is in pixels. SHOW_IRRADIANCE leaves the linear irradiance itself. */
void views_draw_tile(struct shader *shader, const struct canvas *canvas, enum show show,
                     uint32_t left, uint32_t top);
#endif
