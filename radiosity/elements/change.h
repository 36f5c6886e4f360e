/* The change that movers make to the light of the still set, at a point of that set.
 *
 * Their shadows are sharp, but lie within their bounds as the lamps see them. What they do to
 * gathered light is smooth and fades with their solid angle. Far away the point's patch tells it.
 * Nearer, coarse elements gather a second time, along the same rays but with the movers in place.
 * Only where that is too coarse is the light found afresh. Each hands over by degrees. */
#ifndef RADIOSITY_ELEMENTS_CHANGE_H
#define RADIOSITY_ELEMENTS_CHANGE_H
#include "radiosity/elements/interpolate.h"

struct change {
    vec3 gathered; /* the irradiance that is gathered in the still set, as a mean hereabouts */
    /* As shares of that: what is added to it, and to the light of photons. */
    vec3 gain, thrown_gain;
    float fresh_share; /* for which these cannot tell the change */
    /* Irradiances straight from lamps: the most that shadows may take and that moving mirrors may
     * add, and a change too slight to show. */
    float shadowed, mirrored, unseen;
    float smooth_pixels;
};

/* The reader's lighting must have a still set. */
struct change change_at(struct lighting_reader *reader, const struct receiver *receiver);
/* The share of the lamps' light that must be found afresh, if they give the point this irradiance
 * in the still set. It is never less than the change's own. */
float change_fresh_lamps(const struct change *change, float from_lamps);
/* The irradiance with the movers in place, from as little new work as will do. */
struct shading change_irradiance(struct lighting_reader *reader, const struct receiver *receiver);
#endif
