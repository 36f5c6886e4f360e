/* Blurs the light as well as the shapes. Rays see things move, but pass one holds for one instant.
 * So the shutter is halved again and again into slices, each lit at its own middle, and a tile is
 * the mean of as many as its light needs. Only a few slices have a solve of their own, if any.
 * The others keep its patches, and have their own lamps and elements. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_SLICES_H
#define RENDER_INTEGRATORS_TWO_PASS_SLICES_H
#include "radiosity/lighting.h"
#include "render/integrators/two_pass/painter.h"

/* Starts zeroed but for the first seven fields, which are borrowed. */
struct slicer {
    struct scene *scene;
    struct lighting *lighting;
    struct painter *painter;
    const struct pixel_settings *settings;
    struct statistics *statistics;
    struct film *film;
    struct timing whole;  /* over the shutter, which is no instant */
    uint8_t *depths;      /* of each tile, as struct slice has them */
    unsigned used_depths; /* a bit for each that any tile has */
    uint32_t solve_depth; /* that of the slices with a solve of their own */
};

/* Both of these need the scene set to the whole shutter, and lit. */

/* Fills in the rest. It leaves the scene so too, unless there is a solve depth. */
bool slicer_plan(struct slicer *slicer, struct error *err);
/* Draws the tiles whose depth is not 0. */
bool slicer_draw(const struct slicer *slicer, struct error *err);
void slicer_clear(struct slicer *slicer);
#endif
