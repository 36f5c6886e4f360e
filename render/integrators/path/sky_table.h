/* Draws directions from a sky map in proportion to its light. The table is coarser than the map,
 * which costs some noise and no bias, since the radiance still comes from the map itself. */
#ifndef RENDER_INTEGRATORS_PATH_SKY_TABLE_H
#define RENDER_INTEGRATORS_PATH_SKY_TABLE_H
#include "geometry/base/sampling.h"
#include "geometry/scene/sky.h"

/* Starts zeroed; the owner frees `sums`. */
struct sky_table {
    uint32_t width, height;
    double *sums; /* of the power of the cells before each one, by rows; then of all */
};

/* False if memory runs out. */
bool sky_table_build(struct sky_table *table, const struct texture *map);
/* The power must not be 0. `choice`, in [0, 1), picks the cell. */
vec3 sky_table_sample(const struct sky_table *table, const struct sky *sky,
                      struct square_point point, double choice);
/* Per steradian. */
float sky_table_density(const struct sky_table *table, const struct sky *sky, vec3 direction);

static inline double sky_table_power(const struct sky_table *table) {
    return table->sums ? table->sums[(size_t)table->width * table->height] : 0;
}
#endif
