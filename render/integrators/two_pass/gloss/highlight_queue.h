/* The shadow rays of many pixels' highlights, which wait to fill a packet. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_GLOSS_HIGHLIGHT_QUEUE_H
#define RENDER_INTEGRATORS_TWO_PASS_GLOSS_HIGHLIGHT_QUEUE_H
#include "radiosity/elements/state.h"
#include "render/integrators/two_pass/gloss/settings.h"

/* As radiance. */
struct highlight_sums {
    vec3 pooled, sharp; /* the first is for the filter */
    float variance;     /* of that */
    float strength,
        sharp_strength; /* as foreseen, so without noise: of it all, and of the sharp part */
};

struct highlights {
    struct packet packet;
    /* A ray by way of a waterline starts above it, and has its first part here. */
    struct packet submerged;
    const struct waterline *waterlines[PACKET_SIZE];
    float spreads[PACKET_SIZE];
    float times[PACKET_SIZE];
    struct highlight_ray {
        struct highlight_sums *sums;
        vec3 radiance; /* if nothing is in the way */
        float sharp_share;
        float deviation; /* against its radiance */
    } rays[PACKET_SIZE];
    int count;
    struct lighting_reader *reader;
    const struct gloss_settings *settings;
};

void highlights_begin(struct highlights *highlights, struct lighting_reader *reader,
                      const struct gloss_settings *settings);
/* Traces them, and adds their light to their sums. */
void highlights_flush(struct highlights *highlights);
#endif
