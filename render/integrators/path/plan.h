/* What the walks of one pass have in common. */
#ifndef RENDER_INTEGRATORS_PATH_PLAN_H
#define RENDER_INTEGRATORS_PATH_PLAN_H
#include "render/camera/lens.h"
#include "render/integrators/path/emitters.h"

struct photons;

/* The walks of one lane start through a pixel, or else all lanes start on `probe`. */
struct walk_plan {
    const struct emitters *emitters;
    const struct photons *photons;
    const struct lens *lens; /* of which only the first view is used */
    const struct surface *probe;
    uint32_t seed;
    uint32_t sample_count;             /* for each lane */
    uint32_t first_sample, end_sample; /* those to take now */
};
#endif
