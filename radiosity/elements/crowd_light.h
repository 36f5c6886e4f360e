/* Irradiance on a crowd or in a thicket. Nearly every pixel there has an edge, so elements would be
 * finest all over, and their care would not show.
 *
 * As a patch shrinks in the picture, its points take over from the elements, and then its mean from
 * the points. Each does so by degrees. */
#ifndef RADIOSITY_ELEMENTS_CROWD_LIGHT_H
#define RADIOSITY_ELEMENTS_CROWD_LIGHT_H
#include "radiosity/elements/interpolate.h"

/* For any surface without bumps: all other light is that of change_irradiance. */
struct shading crowd_irradiance(struct lighting_reader *reader, const struct receiver *receiver);
#endif
