/* The clean plate is the picture of the still set. While the camera rests it is drawn once. A frame
 * scales it by the change that the movers make to gathered light, and draws again only the blocks
 * that may show a mover, its shadow, its reflection, or a change too sharp to scale. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_PLATE_H
#define RENDER_INTEGRATORS_TWO_PASS_PLATE_H
#include "render/integrators/two_pass/painter.h"

struct plate;

/* Whether a frame at the scene's time has a plate. That depends on the shot alone. */
bool plate_serves(const struct plate *plate, const struct film *film);
/* Borrows the lighting, which must have a still set, and the statistics, to which it adds. NULL if
 * memory runs out. */
struct plate *plate_create(struct lighting *lighting, struct pixel_settings settings,
                           struct statistics *statistics);
void plate_destroy(struct plate *plate); /* accepts NULL */
/* In place of painter_draw, for a frame that it serves. */
bool plate_draw(struct plate *plate, struct painter *painter, struct film *film, struct error *err);
#endif
