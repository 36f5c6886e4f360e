/* Boxes within boxes about a mesh's triangles. The ray tracer's own tree can only answer rays, and
 * this one is for asking where two meshes meet. */
#ifndef GEOMETRY_CHECK_BOX_TREE_H
#define GEOMETRY_CHECK_BOX_TREE_H
#include "geometry/mesh/mesh.h"

enum { BOX_TREE_LEAF_SIZE = 4 };

struct box {
    vec3 lower, upper;
};

/* Starts zeroed. Each node halves its parent's run of triangles. */
struct box_tree {
    const struct mesh *mesh;
    uint32_t *triangles;
    struct box *boxes; /* the root is 1, and the children of n are 2n and 2n + 1 */
};

struct box_node {
    uint32_t index, first, count;
};

/* Borrows the mesh. False if memory runs out. */
bool box_tree_build(struct box_tree *tree, const struct mesh *mesh);
void box_tree_clear(struct box_tree *tree);

static inline struct box_node box_tree_root(const struct box_tree *tree) {
    return (struct box_node){1, 0, tree->mesh->triangle_count};
}

static inline bool box_node_is_leaf(struct box_node node) {
    return node.count <= BOX_TREE_LEAF_SIZE;
}

/* `side` is 0 or 1. */
static inline struct box_node box_node_child(struct box_node node, uint32_t side) {
    uint32_t half = node.count / 2;
    return (struct box_node){2 * node.index + side, node.first + side * half,
                             side ? node.count - half : half};
}
#endif
