/* Photons sorted by place, in a balanced tree of boxes. */
#ifndef RADIOSITY_CAUSTICS_PHOTON_TREE_H
#define RADIOSITY_CAUSTICS_PHOTON_TREE_H
#include <stdbool.h>

#include "radiosity/caustics/photon.h"

/* Starts zeroed. */
struct photon_tree {
    struct photon_list photons;
    struct photon_box {
        vec3 lower, upper;
    } * boxes; /* the root is 1, and the halves of n are 2n and 2n + 1 */
};

/* Calls `visit` with runs of photons that hold all of those in the box, in a fixed order. */
struct photon_search {
    struct photon_box box;
    void (*visit)(void *context, const struct photon *photons, size_t count);
    void *context;
};

/* Reorders the tree's photons. False if memory runs out. */
bool photon_tree_build(struct photon_tree *tree);
void photon_tree_search(const struct photon_tree *tree, const struct photon_search *search);
void photon_tree_clear(struct photon_tree *tree);
#endif
