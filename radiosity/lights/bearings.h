/* The directions from which the light of lamps comes to a point, with no rays. Elements measure
 * only their mean, and a lobe that is lit from the mean of a key and a rim light shows neither. */
#ifndef RADIOSITY_LIGHTS_BEARINGS_H
#define RADIOSITY_LIGHTS_BEARINGS_H
#include "radiosity/lights/lamps.h"

enum {
    BEARING_DEPTH = 2, /* in the tree of lamps */
    MOST_BEARINGS = LAMPS_MOST_SUNS + MOST_SKY_SUNS + (1 << BEARING_DEPTH)
};

struct bearings {
    struct lamp_bearing {
        vec3 direction; /* the mean of unit ones, so it is shorter for a wide source */
        float fluence;  /* as a share of them all */
        vec3 color;
    } items[MOST_BEARINGS];
    uint32_t count;
};

static inline void bearings_from_mean(struct bearings *bearings, vec3 mean) {
    bearings->items[0] = (struct lamp_bearing){mean, 1, vec3_all(1)};
    bearings->count = 1;
}

/* Those of the lamps, made to have the measured mean. That tells which are hidden, and is exact for
 * up to four points. */
void bearings_find(struct bearings *bearings, const struct lamps *lamps, vec3 position, vec3 normal,
                   vec3 mean);
#endif
