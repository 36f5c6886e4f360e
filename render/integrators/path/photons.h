/* Walks from the lamps, by way of mirrors, glass, gloss and shades, and where they land. Each pass
 * has new ones, so their noise falls as that of the eye's walks does. */
#ifndef RENDER_INTEGRATORS_PATH_PHOTONS_H
#define RENDER_INTEGRATORS_PATH_PHOTONS_H
#include "render/integrators/path/plan.h"

/* The count of a pass's walks is a multiple of this. */
enum { PHOTON_BATCH_SIZE = 256 };

struct landing {
    struct surface surface; /* without its maps */
    vec3 direction;
    vec3 light; /* its flux, over its cosine to the face */
    struct lamp_side side;
    bool is_diffuse; /* the surface has such a lobe */
};

struct landing_list {
    struct landing *items;
    size_t count, capacity;
};

/* Starts zeroed. */
struct photons {
    float radius;         /* of a merge; set by the owner */
    uint32_t walk_count;  /* of this pass */
    uint64_t total_count; /* of all passes so far */
    uint64_t ray_count;
    struct landing_list *batches;
    size_t batch_count, batch_capacity;
    /* Those to connect to, and then those to merge with, by the hash of their cell. */
    const struct landing **sorted;
    size_t diffuse_count, sorted_capacity;
    uint32_t *cell_starts; /* into the second part, with one more for its end */
    size_t cell_count, cell_capacity;
};

/* Replaces the landings. False if memory runs out. */
bool photons_trace(struct photons *photons, const struct walk_plan *plan, uint32_t walk_count);
void photons_clear(struct photons *photons);
#endif
