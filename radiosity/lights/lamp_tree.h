/* Builds the tree of lamp clusters. lamps.h declares the queries on it. */
#ifndef RADIOSITY_LIGHTS_LAMP_TREE_H
#define RADIOSITY_LIGHTS_LAMP_TREE_H
#include <stddef.h>

#include "radiosity/lights/lamp.h"

/* Writes 2 * leaf_count - 1 nodes from nodes[root] on, and reorders the leaves. */
void lamp_tree_build(struct lamp *nodes, size_t root, struct lamp *leaves, size_t leaf_count);
#endif
