/* From close by, a virtual light is a poor stand-in for the spot that it lights: it leaves blotches
 * and loses light. So within a short reach of an element it fades out, and the cells of the
 * hemicube find the lamps' light at their very hits instead (after Kollig and Keller 2006). */
#ifndef RADIOSITY_ELEMENTS_NEAR_BOUNCE_H
#define RADIOSITY_ELEMENTS_NEAR_BOUNCE_H
#include "radiosity/solve/sources.h"

/* The near distance for the patches about a point. On a vast ground, those in view are far smaller
 * than the rest. It is the `near_reach` of a query of the virtual lights. */
float near_bounce_reach(const struct patch_set *patches, vec3 position);
/* Corrects the radiance of the block's cells that end within that reach. */
void near_bounce_add(const struct sources *sources, const struct hemicube *hemicube, float reach,
                     const struct block *block, color4 colors[PACKET_SIZE]);
#endif
