/* The directions of the light on a surface, as far as elements know them, and what bumps and broad
 * lobes make of that. */
#ifndef RADIOSITY_ELEMENTS_INCOMING_H
#define RADIOSITY_ELEMENTS_INCOMING_H
#include "radiosity/elements/supply.h"
#include "radiosity/lights/bearings.h"

/* Where light comes from. It is all zero on a matte surface without bumps, which has no use for it.
 */
struct incoming {
    vec3 lamp_share; /* of each channel: that from lamps and their photons */
    vec3 bearing;    /* the mean direction of that, by fluence */
    /* The rest is taken for an even part and a beam. This points to the beam, and its length is the
     * beam's share. */
    vec3 beam;
};

/* A narrower lobe would turn the errors of the directions into blotches. */
#define INCOMING_NARROW_ALPHA 0.1f

struct incoming incoming_from_supplies(const struct supply *lamps, const struct supply *gathered,
                                       vec3 normal);
/* The factor on the light, for a surface that has bumps. */
vec3 incoming_on_bump(const struct incoming *incoming, const struct surface *surface);
/* The share of the light that a lobe sends toward its ray. The bearings are those of the lamps'
 * light. */
vec3 incoming_reflectance(const struct incoming *incoming, const struct bearings *bearings,
                          const struct surface *surface, const struct lobes *lobes, enum lobe lobe);

/* A side that no lamp lights has no say in their bearing. */
static inline struct incoming incoming_blend(const struct incoming *first,
                                             const struct incoming *second, float share) {
    vec3 lamp_share = vec3_blend(first->lamp_share, second->lamp_share, share);
    return (struct incoming){
        lamp_share,
        vec3_blend(first->bearing, second->bearing,
                   share * vec3_mean(second->lamp_share) / (vec3_mean(lamp_share) + 1e-30f)),
        vec3_blend(first->beam, second->beam, share)};
}
#endif
