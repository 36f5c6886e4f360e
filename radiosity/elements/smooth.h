/* The noise of a quick hemicube would mottle a wall. Neighbouring elements err independently, so
 * each takes from their mean as much as its noise explains, for a fraction of the cost of more
 * rays. */
#ifndef RADIOSITY_ELEMENTS_SMOOTH_H
#define RADIOSITY_ELEMENTS_SMOOTH_H
#include "radiosity/elements/state.h"

/* The element's quick light with less noise. It works out the neighbours that it needs. */
struct irradiance smooth_light(struct lighting_reader *reader, struct element *element);
#endif
