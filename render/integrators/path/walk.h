/* Random walks from the eye (Kajiya 1986), sixteen at a time, with next-event estimation and
 * multiple importance sampling. There is no cache, no clamp and no limit on bounces. */
#ifndef RENDER_INTEGRATORS_PATH_WALK_H
#define RENDER_INTEGRATORS_PATH_WALK_H
#include "render/integrators/compositing/parts.h"
#include "render/integrators/path/plan.h"

struct walk_target {
    uint32_t x, y;  /* the pixel, which also seeds the walks */
    double sum[3];  /* of radiance, to which they add */
    bool has_parts; /* and to these */
    struct light_parts parts;
};

/* Walks for the lanes whose bit is set. Returns the rays that it cast. */
uint64_t walk_lanes(const struct walk_plan *plan, struct walk_target targets[PACKET_SIZE],
                    unsigned lanes);
#endif
