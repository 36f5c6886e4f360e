/* A micropolygon is the part of one triangle within one cell of a lattice as fine as the pixels.
 *
 * A pixel that holds several surfaces needs the light of each, and these are the dearest to
 * interpolate: small, curved, and in need of their own shadow rays. While only the camera moves,
 * they take the light at the middle of their micropolygon, which its name alone decides, and so
 * later frames find it remembered. */
#ifndef RADIOSITY_ELEMENTS_MICROPOLYGON_H
#define RADIOSITY_ELEMENTS_MICROPOLYGON_H
#include "radiosity/elements/interpolate.h"

/* The same as interpolate_irradiance, unless the receiver may shift. */
struct shading micropolygon_irradiance(struct lighting_reader *reader,
                                       const struct receiver *receiver);
#endif
