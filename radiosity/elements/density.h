/* Irradiance from the density of photons. */
#ifndef RADIOSITY_ELEMENTS_DENSITY_H
#define RADIOSITY_ELEMENTS_DENSITY_H
#include "radiosity/caustics/caustics.h"
#include "radiosity/elements/element.h"

/* Over the surface about an element that has its horizon, at the size of its cell. In the result,
 * `noise` is what one photon adds, and `error` is the irradiance of the detail that smaller cells
 * would show. `pooled_area` is that of an even kernel which is as noisy, less what is in doubt.
 * Adds the rays that it casts to `ray_count`. */
struct irradiance density_at_element(const struct caustics *caustics, const struct element *element,
                                     float other_irradiance, float *pooled_area,
                                     uint64_t *ray_count);
/* From the legs that cross the smallest disc at which the noise is slight. */
vec3 density_at_probe(const struct caustics *caustics, vec3 position, vec3 normal,
                      float other_irradiance);
#endif
