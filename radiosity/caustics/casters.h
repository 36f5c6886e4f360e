/* The surfaces of the patches that throw light on, laid along a line so that photons can start
 * evenly all over them, whatever the size of their triangles. */
#ifndef RADIOSITY_CAUSTICS_CASTERS_H
#define RADIOSITY_CAUSTICS_CASTERS_H
#include "radiosity/patches/patches.h"

/* A triangle, or what is left of it after halving. Shards that are close in the list are close on
 * the surface. */
struct shard {
    uint32_t triangle;
    uint32_t halves; /* after a leading 1, a bit for the half that was kept each time */
    float area_sum;  /* of it and those before it, at the instance's largest */
};

/* The surface under one patch. It is the same at every time. */
struct caster {
    struct shard *shards;
    size_t count, capacity;
    bool is_laid;
};

/* Starts zeroed but for the first three fields, which are borrowed. */
struct casters {
    const struct scene *scene;
    const struct patch_set *patches;
    float *coat_fluxes;   /* by patch: about what its folded lobes throw on.  */
    struct caster *items; /* by patch */
};

struct caster_point {
    struct surface surface; /* its front, with no map applied */
    float area;             /* that the whole caster would have, if it were stretched as here */
};

/* Of mirrors and glass, the front patch casts for both sides, and pilots find out what it throws. A
 * coat or a rough metal has its direct light already, so only a side that is lit casts. */
static inline bool casters_has_both_sides(const struct bsdf *bsdf) {
    return bsdf->followed > 0 || bsdf->glass > 0;
}

/* Whether a photon that lands there may go on by the lobes that pass one folds. */
static inline bool photon_goes_on_by_coat(const struct bsdf *bsdf) {
    return !bsdf->is_specular && !bsdf->is_matte && bsdf->translucent <= 0;
}

/* Whether the patch now throws light on. */
bool casters_include(const struct casters *casters, uint32_t patch_index);
/* Lays out those that are included for the first time. False if memory runs out. */
bool casters_update(struct casters *casters);
void casters_clear(struct casters *casters);
/* The point that lies `place` / 2^32 along a caster that has shards. */
struct caster_point casters_point(const struct casters *casters, uint32_t patch_index,
                                  uint32_t place);
#endif
