/* A coat lets less of the paint's light out toward a graze, and shows more of its surroundings. The
 * solve has only the mean of that, so a wall would get too much from a varnished floor. A glaze
 * gives the difference to whatever looks at a patch from one direction. It also throws the light of
 * a window or a large lamp onward, where the solve spreads it evenly. */
#ifndef RADIOSITY_SOLVE_GLAZES_H
#define RADIOSITY_SOLVE_GLAZES_H
#include "radiosity/solve/sources.h"

struct glaze {
    vec3 normal;
    struct coat_curve curve;
    vec3 surroundings; /* their mean radiance, without the lamps whose photons the coat throws */
    float albedo;      /* the mean, of a coat that is smooth enough to throw light */
    /* The surroundings are taken for an even part and a beam, which the coat blurs. */
    vec3 beam;                   /* the unit direction in which it leaves */
    float beam_share, beam_peak; /* the latter against the surroundings */
    float sharpness;             /* one over the versine of the angle at which it ends */
};

/* As the patch now stands. Only the normal, the curve and the albedo. */
struct glaze glaze_of_patch(const struct sources *sources, uint32_t patch_index);
/* Fills in those of the sources, once the solution is finished. */
void glazes_find(struct sources *sources, const struct form_factors *factors,
                 const struct solution *solution);

/* For glazes that were filled in some other way. */
void glazes_note_any(struct sources *sources);

/* What a ray sees of a patch that sends this mean radiance. The last lane is kept. */
static inline color4 glaze_radiance(const struct glaze *glaze, vec3 direction, color4 sent) {
    float share = coat_curve_at(glaze->curve, fabsf(vec3_dot(direction, glaze->normal)));
    float root = float_max(1 - (1 + vec3_dot(direction, glaze->beam)) * glaze->sharpness, 0),
          thrown = (glaze->albedo + share * (1 - glaze->albedo)) *
                   (glaze->beam_peak * root * root - glaze->beam_share);
    /* Seen head on the share is negative, and black paint must not give less than nothing. */
    color4 seen = color4_from(
        vec3_max(vec3_add_scaled(vec3_blend(color4_to_vec3(sent), glaze->surroundings, share),
                                 glaze->surroundings, thrown),
                 vec3_all(0)));
    seen[3] = sent[3];
    return seen;
}
#endif
