/* Whether the sky falls so unevenly on a part of a surface that one patch would misplace its light,
 * as on a sill that is half outdoors. The light of lamps is kept point by point instead, and so
 * the patches and their form factors hold however the lamps are changed. */
#ifndef RADIOSITY_PATCHES_CONTRAST_H
#define RADIOSITY_PATCHES_CONTRAST_H
#include "radiosity/patches/patches.h"

/* `area_share` is the patch's area over that of a full one. */
bool contrast_is_high(const struct scene *scene, const struct patch *patch, float area_share);
#endif
