/* Finds the windows of a room that the sky lights, so that shadow rays can aim through them. */
#ifndef RENDER_INTEGRATORS_PATH_PORTALS_H
#define RENDER_INTEGRATORS_PATH_PORTALS_H
#include "render/integrators/path/aim.h"

/* The ray by which a pilot went from a spread surface to the sky. */
struct escape {
    vec3 origin, direction;
    float worth;         /* 0 if it did not */
    float screen_radius; /* of the curtain or frosted pane around its origin; 0 if it left no such
                            thing */
};

/* From an escape for each pilot. Adds no spheres if rays find the sky well enough by chance.
 * Returns the rays that it cast. */
uint64_t portals_find(const struct scene *scene, const struct escape *escapes, size_t count,
                      struct aim *portals);
#endif
