/* What the movers do to one tile of the clean plate. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_VERDICT_H
#define RENDER_INTEGRATORS_TWO_PASS_VERDICT_H
#include "render/integrators/two_pass/sightings.h"

enum { ZONES_ALONG = TILE_SIZE / ZONE_PIXELS, ZONE_COUNT = ZONES_ALONG * ZONES_ALONG };

struct verdict {
    vec3 gains[SQUARE_COUNT]; /* the relative change of each square */
    /* Where a gain will not do: the share of each zone that must be drawn again. */
    float needs[ZONE_COUNT];
};

/* About that of the movers' outer sides, which are half of their patches. */
float verdict_mover_radiance(const struct lighting *lighting);
void verdict_find(struct verdict *verdict, const struct sightings *sightings,
                  const struct sighting_job *job, float mover_radiance);
#endif
