/* Gives the patches the light of the photons that landed on them. */
#ifndef RADIOSITY_SOLVE_LANDINGS_H
#define RADIOSITY_SOLVE_LANDINGS_H
#include "radiosity/solve/sources.h"

/* Adds the photons from `first` on: to the means of the patches, or else to their points. False if
 * memory runs out. */
bool landings_add(const struct sources *sources, size_t first, bool to_points);
/* A point with a photon or two is brighter than the next only by chance, and an element close by
 * would show that as a speck. So this spreads their flux over the patch. The last lane has the sum
 * of the squares of their fluxes. */
void landings_spread(color4 fluxes[PATCH_POINT_COUNT]);
#endif
