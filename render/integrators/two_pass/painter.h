/* Pass two over a film: its tiles, in rounds, and then the filters that reach across them. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_PAINTER_H
#define RENDER_INTEGRATORS_TWO_PASS_PAINTER_H
#include "render/integrators/two_pass/shader.h"
#include "render/integrators/two_pass/tiles.h"

/* In pixels: how far from one that is wanted others must be drawn, for the filters. */
enum { PAINTER_MOST_REACH = 3 * TILE_SIZE };

struct painter;

/* Borrows the lighting, and the statistics, to which it adds. NULL if memory runs out. */
struct painter *painter_create(struct lighting *lighting, struct pixel_settings settings,
                               enum show show, struct statistics *statistics);
void painter_destroy(struct painter *painter); /* accepts NULL */
/* Draws the scene as it is now posed and lit, in the slice's tiles. The others are left as they
 * were. */
bool painter_draw(struct painter *painter, const struct slice *slice, struct film *film,
                  struct error *err);
#endif
