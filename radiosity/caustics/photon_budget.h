/* How many photons each caster sends. */
#ifndef RADIOSITY_CAUSTICS_PHOTON_BUDGET_H
#define RADIOSITY_CAUSTICS_PHOTON_BUDGET_H
#include "radiosity/caustics/photon_tracing.h"

/* All casters share the photons alike, and those that light dim rooms then get extra ones. */
struct photon_budget {
    float shortage;    /* the flux of a photon after the first step, over that which is wanted */
    float extra_share; /* that can be afforded, of what makes up for that */
};

struct photon_need {
    float demand;   /* a flux, of which each photon takes an equal part */
    float fineness; /* how many times lighter its photons should be, for the room that they light */
};

/* The owner frees `items`. */
struct photon_needs {
    struct photon_need *items;
    size_t count;
    struct photon_budget budget;
    double flux; /* of a photon, where there are no extra ones */
};

/* From a caster's pilots; a coat needs none. The finenesses are by patch. */
struct photon_need photon_need_of(const struct photon_plan *plan, const float *finenesses,
                                  const struct batch *pilots);
/* Fills in the budget and the flux. */
void photon_needs_plan(struct photon_needs *needs, float wanted_flux, uint32_t most_count);
float photon_needs_count(const struct photon_needs *needs, size_t index);

/* How many times more photons there are than the first step gives, where this fineness is wanted.
 */
static inline float photon_budget_grant(struct photon_budget budget, float fineness) {
    return 1 + budget.extra_share * float_max(budget.shortage * fineness - 1, 0);
}

/* A patch is large where the camera is far, so its light matters less than its area says. */
static inline float caustics_concern(const struct patch_set *patches, const struct patch *patch) {
    float share = float_min((float)patches->area_in_view / 400 / patch->area, 1);
    return share * sqrtf(share);
}
#endif
