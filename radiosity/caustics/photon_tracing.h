/* The flight of photons. Each starts on a caster, with the light that a shadow ray finds there, so
 * none is spent on the way from the lamp; then it follows the specular surfaces. */
#ifndef RADIOSITY_CAUSTICS_PHOTON_TRACING_H
#define RADIOSITY_CAUSTICS_PHOTON_TRACING_H
#include "radiosity/caustics/casters.h"
#include "radiosity/caustics/photon.h"
#include "radiosity/lights/lamps.h"

struct photon_plan {
    const struct casters *casters;
    const struct lamps *lamps; /* only those that cast photons */
    float bend_limit;          /* that of the shadow rays, which carry the light that bends less */
    bool keeps_legs;           /* and not landings */
    bool are_virtual;          /* the lamps. Their light starts only on what hemicubes follow. */
};

/* A run of the photons that one caster takes from the suns, or from the other lamps. A larger count
 * only adds to the end of the sequence, so the light is steady as counts change. */
struct batch {
    uint32_t patch_index, seed;
    bool is_sunlit;
    float count;         /* of the whole sequence; a fraction dims the last photon */
    uint32_t first, end; /* of the run */
    struct photon_list photons;
    float open_flux; /* that would have left the caster if it had no shadows */
    uint64_t ray_count;
};

/* Fills in the batch's last three fields. False if memory runs out. */
bool photon_batch_trace(const struct photon_plan *plan, struct batch *batch);
#endif
