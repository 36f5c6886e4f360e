/* A coat lets less of the paint's light out toward a graze, and shows more of its surroundings. The
 * solve has only the mean of that, so a wall would get too much from a varnished floor. A glaze
 * gives the difference to whatever looks at a patch from one direction. */
#ifndef RADIOSITY_SOLVE_GLAZES_H
#define RADIOSITY_SOLVE_GLAZES_H
#include "radiosity/solve/sources.h"

struct glaze {
    vec3 normal;
    struct coat_curve curve;
    vec3 surroundings; /* their mean radiance, without the lamps whose photons the coat throws */
};

/* As the patch now stands. All but the surroundings. */
struct glaze glaze_of_patch(const struct sources *sources, uint32_t patch_index);
/* Fills in those of the sources, once the solution is finished. */
void glazes_find(struct sources *sources, const struct solution *solution);

/* What a ray sees of a patch that sends this mean radiance. The last lane is kept. */
static inline color4 glaze_radiance(const struct glaze *glaze, vec3 direction, color4 sent) {
    float share = coat_curve_at(glaze->curve, fabsf(vec3_dot(direction, glaze->normal)));
    /* Seen head on the share is negative, and black paint must not give less than nothing. */
    color4 seen = color4_from(
        vec3_max(vec3_blend(color4_to_vec3(sent), glaze->surroundings, share), vec3_all(0)));
    seen[3] = sent[3];
    return seen;
}
#endif
