/* What a patch reflects and emits, with any maps averaged over its points. */
#ifndef RADIOSITY_SOLVE_OWN_TERMS_H
#define RADIOSITY_SOLVE_OWN_TERMS_H
#include "radiosity/solve/solver.h"

/* The rest of the terms are zero. */
struct patch_terms own_terms(const struct scene *scene, const struct patch *patch);
/* A sunbeam may fall on just the dark part of a map. So each point's reflectance comes to count by
 * its light: the rough gathered light, and these radiances from lamps. */
void own_terms_weigh(const struct scene *scene, const struct patch *patch,
                     const color4 lamp_radiances[PATCH_POINT_COUNT], struct patch_terms *terms);
#endif
