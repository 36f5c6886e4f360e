/* A few walks from the eye, which find where the light of lamps first lands on its way into the
 * picture. Photons are then aimed there (after Peter and Pietrek 1998). */
#ifndef RENDER_INTEGRATORS_PATH_PILOT_H
#define RENDER_INTEGRATORS_PATH_PILOT_H
#include "render/integrators/path/plan.h"

struct pilot {
    struct aim aim, portals;
    float pixel_width;   /* the median, at the first spread surface; 0 if there is none */
    float caustic_share; /* of the light that bounces, what narrow lobes send on */
    uint64_t ray_count;
};

/* The picture has `width` by `height` pixels. False if memory runs out. */
bool pilot_fly(struct pilot *pilot, const struct walk_plan *plan, uint32_t width, uint32_t height);
#endif
