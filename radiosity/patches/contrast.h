/* Whether light falls so unevenly on a part of a surface that one patch would misplace it: a sill
 * that is half outdoors, or the ceiling over a lamp. It judges the light at the movie's start. */
#ifndef RADIOSITY_PATCHES_CONTRAST_H
#define RADIOSITY_PATCHES_CONTRAST_H
#include "radiosity/lights/lamps.h"
#include "radiosity/patches/patches.h"

/* `area_share` is the patch's area over that of a full one. */
bool contrast_is_high(const struct scene *scene, const struct lamps *lamps,
                      const struct patch *patch, float area_share, double surface_area);
#endif
