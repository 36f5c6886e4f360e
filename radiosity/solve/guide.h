/* Tells an element where to expect bright things, from what its patch saw. A hemicube that divides
 * only the blocks whose cells differ would never find a window that all its first cells miss. */
#ifndef RADIOSITY_SOLVE_GUIDE_H
#define RADIOSITY_SOLVE_GUIDE_H
#include "radiosity/solve/solver.h"

enum { MOST_GUIDE_LOBES = 24 };

/* The bright things that a patch saw. An energy is a sum of form factor times squared radiance. */
struct guide_lobes {
    float energies[MOST_GUIDE_LOBES];
    struct bearing bearings[MOST_GUIDE_LOBES];
    uint32_t count;
    float opening_energy; /* of those that it saw through openings */
};

/* The energies by block of level 1. */
struct guide {
    float energies[4 * (HEMICUBE_ROOT_COUNT + MOST_OPENINGS_IN_VIEW)];
};

struct guide_lobes guide_lobes_from_row(const struct form_factor_row *row, const color4 *sent,
                                        float mean_radiance);
/* The mean of the lobes of a patch and of those around it. Its own few rays often miss a window
 * that is small from there. `lobes` is by patch. */
struct guide_lobes guide_lobes_around(const struct patch_set *patches, const struct scene *scene,
                                      const struct guide_lobes *lobes, uint32_t patch_index);
struct guide guide_from_lobes(const struct guide_lobes *lobes, const struct hemicube *hemicube);
/* 0 for blocks finer than the guide. */
float guide_energy(const struct guide *guide, struct block_name name);
/* The root mean square of the radiance that comes in by the opening. */
float guide_opening_radiance(const struct patch_set *patches, const struct scene *scene,
                             const struct opening *opening, const color4 *sent);
#endif
