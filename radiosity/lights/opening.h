/* The holes in the walls of rooms: windows, slits, and doors that stand ajar. All of a room's light
 * may come through one that is smaller than a hemicube's cells, so each gets cells of its own.
 * Any rectangles give the right light; those that fit badly only cost rays. */
#ifndef RADIOSITY_LIGHTS_OPENING_H
#define RADIOSITY_LIGHTS_OPENING_H
#include "radiosity/lights/lamp.h"

enum { MOST_OPENINGS = 64 };

struct opening {
    struct lamp face;  /* a rectangle of unit radiance, which faces the room */
    vec3 lower, upper; /* of the places from which it can be seen */
};

/* From the smallest. */
struct openings {
    struct opening items[MOST_OPENINGS];
    uint32_t count;
};

static inline bool opening_is_near(const struct opening *opening, vec3 position) {
    return vec3_largest(vec3_max(vec3_subtract(opening->lower, position),
                                 vec3_subtract(position, opening->upper))) < 0;
}

/* How far off the plane of one is behind which some of the lamp lies, as seen from the position. 0
 * if there is none. */
float openings_distance_toward(const struct openings *openings, const struct lamp *lamp,
                               vec3 position);
#endif
