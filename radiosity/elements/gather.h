/* The final gather: one hemicube that looks at the solved patches. Its blocks are divided where
 * their cells differ, so that a window or a bright spot gets the rays. */
#ifndef RADIOSITY_ELEMENTS_GATHER_H
#define RADIOSITY_ELEMENTS_GATHER_H
#include "radiosity/lamps/direct.h"
#include "radiosity/solver.h"

enum { GATHER_DEEPEST_FIRST_LEVEL = 3 };

/* All light but that straight from lamps. `sent` is radiance by target. `cell_size` is the span
 * over which the result will be interpolated. */
struct irradiance gather_light(const struct hemicube *hemicube, const color4 *sent,
                               struct gather_settings settings, float cell_size);
#endif
