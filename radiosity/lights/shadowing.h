/* Where the shadows of movers may fall, told from their bounds and with no rays. */
#ifndef RADIOSITY_LIGHTS_SHADOWING_H
#define RADIOSITY_LIGHTS_SHADOWING_H
#include "geometry/scene/mover_bounds.h"
#include "radiosity/lights/lamps.h"

/* About the most irradiance from the lamps that movers may take, and add by their flat mirrors. */
struct shadowing {
    float taken, added;
};

/* For any point within `margin` of this one. */
struct shadowing shadowing_bound(const struct lamps *lamps, const struct mover_bounds *movers,
                                 vec3 position, float margin);
#endif
