/* The tuned numbers of the clean plate. A name that ends in RAMP stands for two arguments: where a
 * gradual change starts and ends. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_PLATE_TOLERANCES_H
#define RENDER_INTEGRATORS_TWO_PASS_PLATE_TOLERANCES_H

/* A sighting stands for a square of pixels, and looks this many of them to each side for movers. */
#define SIGHTING_PIXELS 2
#define SIGHTING_MARGIN_PIXELS 2.0f
/* Mirrors and glass are followed until they pass on less than this, or for so many bounces. */
#define LEAST_SIGHTING_WEIGHT 0.01f
#define MOST_SIGHTING_DEPTH 8
/* The share of a square that a mover may fill in a curved mirror, as it is drawn again. */
#define PLATE_CURVED_RAMP 0.05f, 0.15f
/* Below this weight a sighting errs less if it is left as it is, by as much. */
#define FULL_SIGHTING_WEIGHT 0.04f
/* The relative change of a pixel, as it is drawn again. Beyond this the errors of scaling show. */
#define PLATE_FACTOR_RAMP 0.35f, 0.6f
/* The same for how far the changes on the two sides of a translucent surface differ. */
#define PLATE_SIDES_RAMP 0.01f, 0.02f
/* The same for what scaling leaves wrong in a tile's gloss, over the noise allowed to a pixel. */
#define PLATE_GLOSS_RAMP 0.35f, 0.7f
/* How far a mover in gloss is taken to differ from what it hides, as its bounds are too large. */
#define GLOSS_MOVER_CONTRAST 0.25f
/* The side of the zones that are drawn again or not. Smaller ones would leave gaps along a wire,
 * which few sightings hit. */
#define ZONE_PIXELS 8
/* The squares of a zone that are in doubt, as it is drawn again. One or two are stray rays from a
 * small curved mirror, or a crevice. */
#define PLATE_DOUBT_RAMP 2, 4

#endif
