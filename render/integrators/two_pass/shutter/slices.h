/* Blurs the light as well as the shapes. Rays see things move, but pass one holds for one instant.
 * So the shutter is halved again and again into slices, each lit at its own middle, and a tile is
 * the mean of as many as its light needs. Only the widest slices have a solve of their own: those
 * within them keep its patches, and have their own lamps and elements. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_SHUTTER_SLICES_H
#define RENDER_INTEGRATORS_TWO_PASS_SHUTTER_SLICES_H
#include "radiosity/lighting.h"
#include "render/integrators/two_pass/painter.h"

/* All borrowed. */
struct slicer {
    struct scene *scene;
    struct lighting *lighting;
    struct painter *painter;
    const struct pixel_settings *settings;
    struct statistics *statistics;
    struct film *film;
    double time;
    struct interval shutter; /* not an instant */
    uint8_t *depths;         /* of each tile, as struct slice has them */
};

/* Fills in the depths, and the tiles where those are not 0. The others are left to be drawn in one
 * piece, for which the scene must be set and lit anew. */
bool slices_draw(const struct slicer *slicer, struct error *err);
#endif
