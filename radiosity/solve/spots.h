/* Small lit spots: a sunbeam through a keyhole, the disc of a torch, the wall behind a bulb. One
 * may light a whole room, and yet fall between the points of its patch, or on one by chance.
 *
 * So where a lamp could give a patch far more than its points found, and more than the room can
 * hide, that lamp throws rays at the patch instead. They measure the flux that lands, and where. */
#ifndef RADIOSITY_SOLVE_SPOTS_H
#define RADIOSITY_SOLVE_SPOTS_H
#include "radiosity/lights/lamps.h"
#include "radiosity/patches/patches.h"

enum { SPOTS_MOST_SOURCES = 4 };

/* Where the light around one of a patch's points is. */
struct spot_place {
    vec3 center; /* just clear of the surface */
    float area;  /* over which it is spread; 0 if that is not known */
};

struct spot_query {
    const struct scene *scene;
    const struct patch_set *patches;
    const struct lamps *lamps;
    uint32_t patch_index;
    float least_irradiance; /* among its points */
    float ray_flux;         /* the most that one ray should stand for */
};

struct spots {
    struct lamp_source sources[SPOTS_MOST_SOURCES]; /* whose light this is */
    uint32_t source_count;
    vec3 fluxes[PATCH_POINT_COUNT]; /* by the nearest point */
    struct spot_place places[PATCH_POINT_COUNT];
};

/* False if the patch's points will do for every lamp. Adds the rays that it casts to `ray_count`.
 */
bool spots_find(const struct spot_query *query, struct spots *spots, uint64_t *ray_count);
#endif
