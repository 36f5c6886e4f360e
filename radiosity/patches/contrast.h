/* Whether light falls so unevenly on a part of a surface that one patch would misplace it: a sill
 * that is half outdoors, or the wall beside a glowing panel. It goes by shapes alone, so the
 * patches and their form factors hold however the lamps are dimmed, and wherever points go. */
#ifndef RADIOSITY_PATCHES_CONTRAST_H
#define RADIOSITY_PATCHES_CONTRAST_H
#include "radiosity/lights/lamps.h"
#include "radiosity/patches/patches.h"

/* Starts zeroed; the owner clears `emitters`. */
struct contrast {
    struct lamps emitters;    /* the lamps that are surfaces, all with a radiance of 1 */
    float typical_irradiance; /* from those */
};

/* `surface_area` is that of one side of all instances. False if memory runs out. */
bool contrast_prepare(struct contrast *contrast, const struct scene *scene, double surface_area);
/* `area_share` is the part's area against that of a full patch. */
bool contrast_is_high(const struct contrast *contrast, const struct scene *scene,
                      const struct patch *patch, float area_share);
#endif
