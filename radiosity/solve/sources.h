/* The light that the solve starts from: what each patch emits, and what lamps give it.
 *
 * The light of lamps is first found at the points of each patch. A rough solve then tells how
 * bright each room is, and so where photons and small spots matter (spots.h) and which are too
 * bright for a hemicube (virtual_lights.h). */
#ifndef RADIOSITY_SOLVE_SOURCES_H
#define RADIOSITY_SOLVE_SOURCES_H
#include "radiosity/caustics/caustics.h"
#include "radiosity/lights/direct.h"
#include "radiosity/solve/solver.h"
#include "radiosity/solve/spots.h"

/* Starts zeroed but for the fields before the lamps. */
struct sources {
    const struct scene *scene;
    const struct patch_set *patches;
    const struct team *team;
    struct shadow_settings shadows;
    enum light_kind light;
    bool ignores_bending;
    uint32_t photon_count;
    float exposure_gain; /* the greatest of the movie */
    struct lamps lamps, virtual_lights;
    struct caustics caustics;

    struct patch_terms *terms;
    color4 *point_radiances;        /* E / pi from lamps and photons, at each point of each patch */
    struct spot_place *spot_places; /* likewise */
    struct glaze *glazes;           /* by patch */
    bool has_glazes;
    uint64_t ray_count; /* of the last update */
};

/* These six return false if memory runs out. */
bool sources_allocate(struct sources *sources);
/* For the scene as it now stands. */
bool sources_update(struct sources *sources);
/* After that and a rough solve, if they need refining. */
bool sources_add_photons(struct sources *sources, const struct form_factors *factors,
                         const struct solution *rough);
/* After that, and another if there are any. */
bool sources_find_spots(struct sources *sources, const struct form_factors *factors,
                        const struct solution *rough);
/* After that and another. */
bool sources_add_virtual_lights(struct sources *sources, const struct form_factors *factors,
                                const struct solution *rough);
/* All four, where the terms and the points' radiances are already right. */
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

/* E / pi, from a flux that falls on the area of one point. */
color4 sources_radiance_of_flux(const struct sources *sources, uint32_t patch_index, uint32_t point,
                                vec3 flux);

static inline bool sources_need_refining(const struct sources *sources) {
    return sources->lamps.node_count && sources->light != LIGHT_DIRECT;
}

/* NULL if no patch has a coat. */
static inline const struct glaze *sources_glazes(const struct sources *sources) {
    return sources->has_glazes ? sources->glazes : NULL;
}

static inline color4 *sources_points(const struct sources *sources, uint32_t patch_index) {
    return &sources->point_radiances[(size_t)patch_index * PATCH_POINT_COUNT];
}
#endif
