/* Every source of direct light at one time, in a tree.
 *
 * Emitters that make up much of the scene's surface are not lamps: hemicubes see such broad sources
 * well, as they do the sky. */
#ifndef RADIOSITY_LAMPS_LAMPS_H
#define RADIOSITY_LAMPS_LAMPS_H
#include "geometry/scene/scene.h"
#include "radiosity/lamps/lamp.h"

enum { LAMPS_OCTAVE_COUNT = 256, LAMP_CUT_CAPACITY = 160, LAMPS_MOST_SUNS = 100 };

/* Starts zeroed. */
struct lamps {
    struct lamp *nodes; /* the suns, then the tree from its root */
    size_t sun_count, node_count, leaf_count;
    bool is_broad[LAMPS_OCTAVE_COUNT]; /* by octave of radiance */
};

/* A lamp or cluster, as one point sees it. */
struct cut_entry {
    const struct lamp *lamp;
    vec3 vector;      /* lamp_light_vector */
    float irradiance; /* with nothing in the way */
    float error;      /* a rough bound on that of `irradiance` */
};

struct lamp_cut {
    struct cut_entry entries[LAMP_CUT_CAPACITY];
    uint32_t count;
    float irradiance;
};

/* `surface_area` is that of one side of all bodies. False if memory runs out. */
bool lamps_build(struct lamps *lamps, const struct scene *scene, double surface_area);
void lamps_clear(struct lamps *lamps);
/* Whether this finish's emission is direct light, which a hemicube must then leave out. */
bool lamps_include(const struct lamps *lamps, const struct finish *finish);
/* All the light above the point's horizon, as at most `most_count` lamps and clusters (a cut
 * through the tree: Walter et al. 2005, "Lightcuts"). */
void lamps_cut(const struct lamps *lamps, vec3 position, vec3 normal, uint32_t most_count,
               struct lamp_cut *cut);
/* A leaf under `lamp`, with a chance in proportion to its power. `choice` is in [0, 1), and is left
 * uniform there for another use. */
const struct lamp *lamps_pick(const struct lamps *lamps, const struct lamp *lamp, float *choice);
#endif
