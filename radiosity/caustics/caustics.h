/* The light of small lamps and virtual lights by way of mirrors, gloss and glass. A hemicube would
 * find it only by chance, and that of a point never; so photons carry it (Arvo 1986, Jensen 1996).
 */
#ifndef RADIOSITY_CAUSTICS_CAUSTICS_H
#define RADIOSITY_CAUSTICS_CAUSTICS_H
#include "radiosity/caustics/casters.h"
#include "radiosity/caustics/photon_budget.h"
#include "radiosity/caustics/photon_tree.h"
#include "radiosity/lights/lamps.h"

/* Starts zeroed but for the start of `casters`, the count and the finenesses. */
struct caustics {
    struct casters casters;
    uint32_t most_count; /* of the photons that start */
    float wanted_flux;   /* of a photon */
    float *finenesses;   /* by patch: how many times lighter than that its photons should be */
    struct photon_budget budget; /* of the lamps */
    float usual_flux;            /* of those that were kept, at a fineness of 1 */
    struct photon_tree tree;     /* of their landings */
    struct photon_list legs;     /* only after caustics_trace_legs */
    uint64_t ray_count;          /* of the last update */
};

/* Traces the photons of the scene as it now stands. `lit_flux` is what lamps give its surfaces,
 * each counted by caustics_concern. These four return false if memory runs out. */
bool caustics_update(struct caustics *caustics, const struct lamps *lamps, float lit_flux);
/* Adds those of the virtual lights, after the others. */
bool caustics_relay(struct caustics *caustics, const struct lamps *virtual_lights);
/* Sorts them all into the tree. */
bool caustics_finish(struct caustics *caustics);
/* Traces the same light again for probes, which may stand in mid air. */
bool caustics_trace_legs(struct caustics *caustics, const struct lamps *lamps,
                         const struct lamps *virtual_lights);
void caustics_clear(struct caustics *caustics);

static inline float caustics_usual_flux(const struct caustics *caustics, uint32_t patch_index) {
    return caustics->usual_flux /
           photon_budget_grant(caustics->budget, caustics->finenesses[patch_index]);
}
#endif
