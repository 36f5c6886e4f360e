/* The final gather: one hemicube that looks at the solved patches. Its blocks are divided where
 * their cells differ, so that a window or a bright spot gets the rays. */
#ifndef RADIOSITY_ELEMENTS_GATHER_H
#define RADIOSITY_ELEMENTS_GATHER_H
#include "radiosity/lights/direct.h"
#include "radiosity/solve/glazes.h"
#include "radiosity/solve/guide.h"

enum { GATHER_DEEPEST_FIRST_LEVEL = 3 };

struct gather_query {
    const color4 *sent;              /* radiance by target */
    const struct glaze *glazes;      /* by patch, or NULL */
    const struct patch_terms *terms; /* NULL unless the direct share is wanted */
    struct gather_settings settings;
    const struct sources *near_sources; /* whose virtual lights it takes over close by, or NULL */
    float near_reach;                   /* as near_bounce_reach gives it */
    float cell_size;                    /* the span over which the result will be interpolated */
    /* Noise is judged as it would show on a surface with this reflectance and this other light.
     * With no reflectance it is judged against the result alone. */
    const struct viewing *viewing;
    float reflectance, other_irradiance;
    float patch_radiance; /* the mean that the hemicube of its patch sees, or 0 */
    struct guide guide;
};

/* All light but that which shadow rays find. */
struct irradiance gather_light(const struct hemicube *hemicube, const struct gather_query *query);

/* For a caller that casts blocks of its own: the radiance of each cell, and the sum by their
 * weights of that which has not bounced. The latter needs the terms. */
void gather_read_cells(const struct gather_query *query, const struct hemicube *hemicube,
                       const struct block *block, color4 colors[PACKET_SIZE]);
color4 gather_direct_sum(const struct gather_query *query, const struct patch_set *patches,
                         const struct block *block);

#endif
