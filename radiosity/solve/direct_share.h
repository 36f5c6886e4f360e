/* Hemicubes see the sky and broad emitters along with the light that has bounced. This tells the
 * two apart. */
#ifndef RADIOSITY_SOLVE_DIRECT_SHARE_H
#define RADIOSITY_SOLVE_DIRECT_SHARE_H
#include "radiosity/solve/sources.h"

/* What a target sends of its own. */
static inline color4 direct_share_radiance(const struct patch_set *patches,
                                           const struct patch_terms *terms, const color4 *sent,
                                           uint32_t target) {
    return target - target_sky(patches) < SKY_CELL_COUNT
               ? sent[target]
               : terms[target_patch(patches, target)].broad_emission;
}

/* Notes it in the terms of every patch, once the solution is finished. */
void direct_share_find(const struct sources *sources, const struct form_factors *factors,
                       const struct solution *solution);
#endif
