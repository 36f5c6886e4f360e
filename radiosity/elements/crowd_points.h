/* The light at the points of a patch in a crowd or a thicket, where they stand in for elements.
 * They need no search and no survey, and few rays each, since a pixel pools several of them.
 *
 * A patch is lit when a pixel first asks for it, by whichever thread that is, and is kept until the
 * light changes. */
#ifndef RADIOSITY_ELEMENTS_CROWD_POINTS_H
#define RADIOSITY_ELEMENTS_CROWD_POINTS_H
#include <stdatomic.h>

#include "radiosity/lights/color_share.h"
#include "radiosity/patches/patches.h"

struct point_lights {
    float value[3][PATCH_POINT_COUNT]; /* irradiance */
    /* Its mean channel changes with the normal by the factor 1 + tilt . (normal - the point's). */
    float tilt[3][PATCH_POINT_COUNT];
    float weight[PATCH_POINT_COUNT]; /* how much the point has to say about it */
    float slant;                     /* of them all */
};

struct crowd_points {
    float position[3][PATCH_POINT_COUNT], normal[3][PATCH_POINT_COUNT];
    struct point_lights gathered, direct;
    float spacing;            /* between a point and its nearest, on average */
    float traced_share;       /* of the direct light: its shadows are too sharp for the points */
    color_share direct_share; /* of the gathered light, if the settings ask */
};

/* Starts zeroed. */
struct crowd_store {
    _Atomic(struct crowd_points *) *patches;
    uint32_t patch_count;
    uint32_t light_version;
};

struct lighting;
struct lighting_reader;

/* Call whenever the light may have changed, with no reader inside. False if memory runs out. */
bool crowd_store_update(struct lighting *lighting);
void crowd_store_clear(struct crowd_store *store);
/* NULL if memory runs out. */
const struct crowd_points *crowd_points_of(struct lighting_reader *reader, uint32_t patch_index);
#endif
