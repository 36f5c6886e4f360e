/* Every source of direct light at one time, in a tree.
 *
 * Emitters that make up much of the scene's surface are not lamps: hemicubes see such broad sources
 * well, as they do the sky. */
#ifndef RADIOSITY_LIGHTS_LAMPS_H
#define RADIOSITY_LIGHTS_LAMPS_H
#include "geometry/scene/surface.h"
#include "radiosity/lights/kinds.h"
#include "radiosity/lights/lamp.h"

enum {

    LAMPS_MOST_SUNS = 32,
    LAMPS_MOST_CLUSTERS = 128,
    LAMPS_MOST_IMAGES = 12,
    LAMP_CUT_CAPACITY = (1 + MOST_MIRRORS) * (LAMPS_MOST_SUNS + MOST_SKY_SUNS) +
                        LAMPS_MOST_CLUSTERS + MOST_MIRRORS * LAMPS_MOST_IMAGES
};

/* Starts zeroed. */
struct lamps {
    struct lamp *nodes; /* the suns, then the tree from its root */
    /* For each node, all that a way down the tree needs, so that it stays in the cache. */
    struct lamp_fork {
        uint32_t first_child; /* 0 for a leaf */
        float first_share;    /* of the power */
    } * forks;
    size_t sun_count, node_count, leaf_count;
    const struct mirrors *mirrors;
    struct emitter_kinds kinds;
    /* Set by a caller that traces photons. Shadow rays leave to them the light that glass moves by
     * more than the limit. */
    float area_in_view, bend_limit;
    /* Set by a caller that reads maps itself: emitters are then untextured, and the sky has no
     * suns.
     */
    bool ignores_maps;
    /* Set by a caller whose lamps lie on curved things: how many levels below a cut their light is
     * summed. */
    int summing_depth;
};

/* A lamp or cluster, as one point sees it. */
struct cut_entry {
    const struct lamp *lamp;
    const struct mirror *mirror; /* in which it is seen, or NULL */
    vec3 vector;                 /* lamp_light_vector */
    float irradiance;            /* with nothing in the way */
    float error;                 /* a rough bound on that of `irradiance` */
};

struct lamp_cut {
    struct cut_entry entries[LAMP_CUT_CAPACITY];
    uint32_t count;
    float irradiance;
};

/* Starts zeroed; the owner frees `items`. */
struct lamp_leaves {
    struct lamp *items;
    size_t count, capacity;
};

/* Fills in the lamp's colour, radiance and power, and adds it unless it is dark. */
bool lamp_leaves_add(struct lamp_leaves *leaves, struct lamp lamp, vec3 strength,
                     float power_per_strength);
/* `surface_area` is that of one side of all instances. False if memory runs out. */
bool lamps_build(struct lamps *lamps, const struct scene *scene, double surface_area);
/* The last `sun_count` leaves are suns. Reorders the others. */
bool lamps_build_from_leaves(struct lamps *lamps, const struct scene *scene,
                             struct lamp_leaves *leaves, size_t sun_count);
void lamps_clear(struct lamps *lamps);
/* Whether this BSDF's emission is direct light, which a hemicube must then leave out. */
bool lamps_include(const struct lamps *lamps, const struct bsdf *bsdf);
/* Whether photons carry this BSDF's light by way of mirrors and glass. */
bool lamps_cast_photons(const struct lamps *lamps, const struct bsdf *bsdf);
/* The same as lamp_face_solid_angle, for a ray that has come this far and hit the lamp. */
float lamps_face_solid_angle(const struct scene *scene, const struct surface *surface,
                             vec3 direction, float distance);
/* Builds `sources` from the lamps that cast photons. False if memory runs out. */
bool lamps_select_photon_sources(const struct lamps *lamps, const struct scene *scene,
                                 struct lamps *sources);
/* All the light above the point's horizon, as about `most_count` lamps and clusters at most (a cut
 * through the tree: Walter et al. 2005, "Lightcuts"), and then their images in flat mirrors.
 * `margin` is how far from the point the cut must still hold every image. */
void lamps_cut(const struct lamps *lamps, vec3 position, vec3 normal, float margin,
               uint32_t most_count, struct lamp_cut *cut);
/* A lamp or a cluster, or its image in a mirror. */
struct lamp_source {
    const struct lamp *lamp;
    const struct mirror *mirror;
};

/* Takes a source's light out of a cut that was made for this point. */
void lamps_cut_leave_out(const struct lamps *lamps, vec3 position, vec3 normal,
                         struct lamp_source source, struct lamp_cut *cut);
/* The first nodes: the suns, and then the root of the tree. */
static inline size_t lamps_root_count(const struct lamps *lamps) {
    return lamps->sun_count + (lamps->leaf_count > 0);
}

/* A leaf under `lamp`, with a chance in proportion to its power. `choice` is in [0, 1), and is left
 * uniform there for another use. */
const struct lamp *lamps_pick(const struct lamps *lamps, const struct lamp *lamp, float *choice);

/* The same for one of `count` choices that are evenly spaced. What is left of those falls in step
 * with a row of equal faces, as on a tube, so a leaf that gets few of them has a number from
 * another sequence. */
static inline const struct lamp *lamps_pick_spaced(const struct lamps *lamps,
                                                   const struct lamp *lamp, uint32_t index,
                                                   uint32_t count, uint32_t seed, float *choice) {
    const uint32_t plastic_step = 0xc13fa9a9u;
    if (lamp->shape != LAMP_CLUSTER)
        return lamp;
    const struct lamp *leaf = lamps_pick(lamps, lamp, choice);
    if ((float)count * leaf->power < 2 * lamp->power)
        *choice = bits_to_unit(index * plastic_step + seed * 0xc2b2ae35u);
    return leaf;
}

struct lamp_choice {
    const struct lamp *lamp;
    float chance;
};

/* One of the suns, or one of the others, by roughly what it gives the point. There must be one. */
struct lamp_choice lamps_pick_for(const struct lamps *lamps, bool wants_sun, vec3 position,
                                  float *choice);
#endif
