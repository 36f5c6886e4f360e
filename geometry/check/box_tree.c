#include "geometry/check/box_tree.h"

#include <stdlib.h>

#include "geometry/base/array.h"

static vec3 corner_of(const struct box_tree *tree, int64_t place, int corner) {
    return tree->mesh->positions[tree->mesh->triangles[tree->triangles[place]][corner]];
}

/* Hoare's selection: afterwards no triangle of the first half starts beyond one of the second. */
static void halve(struct box_tree *tree, struct box_node node, int axis) {
    int64_t middle = node.first + node.count / 2, low = node.first, high = low + node.count - 1;
    while (low < high) {
        float pivot = corner_of(tree, low + (high - low) / 2, 0).axis[axis];
        int64_t left = low, right = high;
        while (left <= right) {
            while (corner_of(tree, left, 0).axis[axis] < pivot)
                left++;
            while (corner_of(tree, right, 0).axis[axis] > pivot)
                right--;
            if (left > right)
                break;
            uint32_t triangle = tree->triangles[left];
            tree->triangles[left++] = tree->triangles[right];
            tree->triangles[right--] = triangle;
        }
        low = right < middle ? left : low;
        high = middle < left ? right : high;
    }
}

static void fill(struct box_tree *tree, struct box_node node) {
    struct box box = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (uint32_t place = node.first; place < node.first + node.count; place++)
        for (int corner = 0; corner < 3; corner++)
            box = (struct box){vec3_min(box.lower, corner_of(tree, place, corner)),
                               vec3_max(box.upper, corner_of(tree, place, corner))};
    tree->boxes[node.index] = box;
    if (box_node_is_leaf(node))
        return;
    halve(tree, node, vec3_largest_axis(vec3_subtract(box.upper, box.lower)));
    fill(tree, box_node_child(node, 0));
    fill(tree, box_node_child(node, 1));
}

bool box_tree_build(struct box_tree *tree, const struct mesh *mesh) {
    size_t leaf_count = 1;
    while (leaf_count * BOX_TREE_LEAF_SIZE < mesh->triangle_count)
        leaf_count *= 2;
    *tree = (struct box_tree){mesh, array_create(mesh->triangle_count, sizeof *tree->triangles),
                              array_create(2 * leaf_count, sizeof *tree->boxes)};
    if (!tree->triangles || !tree->boxes)
        return false;
    for (uint32_t index = 0; index < mesh->triangle_count; index++)
        tree->triangles[index] = index;
    fill(tree, box_tree_root(tree));
    return true;
}

void box_tree_clear(struct box_tree *tree) {
    free(tree->triangles);
    free(tree->boxes);
}
