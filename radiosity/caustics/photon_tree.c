#include "radiosity/caustics/photon_tree.h"

#include <stdlib.h>

#include "geometry/base/array.h"

enum { LEAF_SIZE = 32, LEAST_TASK_SIZE = 4096 };

struct branch_run {
    size_t box_index, count;
    struct photon *photons;
};

static struct branch_run half_of(struct branch_run run, size_t half) {
    return (struct branch_run){2 * run.box_index + half, (run.count + half) / 2,
                               run.photons + half * (run.count / 2)};
}

/* Hoare's selection: none before the middle is then above any from the middle on. */
static void split_at_middle(struct branch_run run, int axis) {
    struct photon *photons = run.photons;
    ptrdiff_t middle = (ptrdiff_t)run.count / 2;
    for (ptrdiff_t first = 0, last = (ptrdiff_t)run.count - 1; first < last;) {
        float pivot = photons[middle].position.axis[axis];
        ptrdiff_t low = first, high = last;
        while (low <= high) {
            while (photons[low].position.axis[axis] < pivot)
                low++;
            while (photons[high].position.axis[axis] > pivot)
                high--;
            if (low <= high) {
                struct photon photon = photons[low];
                photons[low++] = photons[high];
                photons[high--] = photon;
            }
        }
        first = high < middle ? low : first;
        last = middle < low ? high : last;
    }
}

static void build(struct photon_box *boxes, struct branch_run run) {
    struct photon_box box = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (size_t index = 0; index < run.count; index++) {
        box.lower = vec3_min(box.lower, run.photons[index].position);
        box.upper = vec3_max(box.upper, run.photons[index].position);
    }
    boxes[run.box_index] = box;
    if (run.count <= LEAF_SIZE)
        return;
    split_at_middle(run, vec3_largest_axis(vec3_subtract(box.upper, box.lower)));
#pragma omp task if (run.count > LEAST_TASK_SIZE)
    build(boxes, half_of(run, 0));
    build(boxes, half_of(run, 1));
}

static struct branch_run root_of(const struct photon_tree *tree) {
    return (struct branch_run){1, tree->photons.count, tree->photons.items};
}

bool photon_tree_build(struct photon_tree *tree) {
    size_t leaf_count = 1;
    while (leaf_count * LEAF_SIZE < tree->photons.count)
        leaf_count *= 2;
    tree->boxes = array_create(2 * leaf_count, sizeof *tree->boxes);
    if (!tree->boxes)
        return false;
#pragma omp parallel
#pragma omp single
    build(tree->boxes, root_of(tree));
    return true;
}

static void search_run(const struct photon_box *boxes, struct branch_run run,
                       const struct photon_search *search) {
    const struct photon_box *box = &boxes[run.box_index];
    if (vec3_largest(vec3_max(vec3_subtract(box->lower, search->box.upper),
                              vec3_subtract(search->box.lower, box->upper))) > 0)
        return;
    if (run.count <= LEAF_SIZE) {
        search->visit(search->context, run.photons, run.count);
        return;
    }
    search_run(boxes, half_of(run, 0), search);
    search_run(boxes, half_of(run, 1), search);
}

void photon_tree_search(const struct photon_tree *tree, const struct photon_search *search) {
    if (tree->boxes)
        search_run(tree->boxes, root_of(tree), search);
}

void photon_tree_clear(struct photon_tree *tree) {
    free(tree->photons.items);
    free(tree->boxes);
    *tree = (struct photon_tree){0};
}
