/* The light that the solve starts from: what each patch emits, and what lamps give it.
 *
 * A small spot that a lamp makes very bright would alias in a hemicube just as the lamp would. So
 * what such a spot sends beyond a threshold is a virtual light: a lamp of its own, found by shadow
 * rays. */
#ifndef RADIOSITY_SOLVE_SOURCES_H
#define RADIOSITY_SOLVE_SOURCES_H
#include "radiosity/caustics/caustics.h"
#include "radiosity/lights/direct.h"
#include "radiosity/solve/solver.h"

/* Starts zeroed but for the first six fields. */
struct sources {
    const struct scene *scene;
    const struct patch_set *patches;
    const struct team *team;
    struct shadow_settings shadows;
    enum light_kind light;
    bool ignores_bending;
    uint32_t photon_count;
    struct lamps lamps, virtual_lights;
    struct caustics caustics;
    float virtual_light_threshold; /* a radiance */
    struct patch_terms *terms;
    color4 *point_radiances; /* E / pi from lamps and photons, at each point of each patch */
    uint64_t ray_count;      /* of the last update */
};

/* These three return false if memory runs out. */
bool sources_allocate(struct sources *sources);
/* For the scene as it now stands. */
bool sources_update(struct sources *sources);
/* The same, where the terms and the points' radiances are already right. */
bool sources_find_lamps(struct sources *sources);
void sources_clear(struct sources *sources);
/* After the solve: counts virtual lights as gathered light, and fills in the targets of the
 * patches' points. */
void sources_finish(const struct sources *sources, struct solution *solution);
/* Leaves the hemicubes of elements only light that has bounced. */
void sources_remove_direct(const struct sources *sources, struct solution *solution);
/* The radiance that one point of a patch would reflect if it were white, once all is finished. */
vec3 sources_white_radiance(const struct sources *sources, const struct solution *solution,
                            uint32_t patch_index, uint32_t point);
#endif
