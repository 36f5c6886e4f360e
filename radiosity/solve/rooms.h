/* How bright things are around each patch. Whether a small spot matters depends on the room that it
 * lights, and not on the sunlit roof above. */
#ifndef RADIOSITY_SOLVE_ROOMS_H
#define RADIOSITY_SOLVE_ROOMS_H
#include "radiosity/solve/solver.h"

/* Fills in the rough gathered light, and the radiance of viewers and room, for the patches that
 * this member of the team owns. `exposure_gain` is the greatest of the movie. */
void rooms_survey(const struct form_factors *factors, const struct solution *rough,
                  float exposure_gain, struct patch_terms *terms);
/* Fills in the photons' fineness for all, once every room is surveyed. */
void rooms_compare(const struct patch_set *patches, struct patch_terms *terms);
#endif
