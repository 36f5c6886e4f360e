/* Ear clipping (Meisters 1975). Only corners that are not convex can block an ear, and a grid finds
 * those near it. Only the two neighbours of a clipped ear need another look, so a queue replaces
 * the walk round the outline. They go to its back, which gives fat triangles instead of a fan. */
#include "geometry/mesh/outline.h"

#include <math.h>
#include <stdlib.h>

#include "geometry/base/array.h"

#define NO_NODE UINT32_MAX

/* One round cuts any simple outline. Where it touches itself, a clip can free a distant ear. */
enum { MAX_ROUND_COUNT = 8 };

struct node {
    double at[2];
    uint32_t previous, next;
    uint32_t next_in_cell;
    uint32_t queue_position; /* of its newest entry; older ones are stale */
    bool is_clipped, is_convex;
};

/* The part of the outline that is left, counter-clockwise in a plane. */
struct ring {
    struct node *nodes;
    uint32_t corner_count, left_count, blocker_count;
    uint32_t *cells; /* the first node in each */
    uint32_t cells_across;
    double lower[2], cells_per_unit[2];
    uint32_t *queue;
    uint32_t queue_length;
    uint32_t (*triangles)[3];
};

/* Positive if the halves on either side of the diagonal from `first` face the same way. */
static double diagonal_agreement(double (*corners)[3], uint32_t first) {
    double one[3], other[3];
    outline_area_vector(corners[first], corners[first + 1], corners[first + 2], one);
    outline_area_vector(corners[first], corners[first + 2], corners[(first + 3) % 4], other);
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
}

static void cut_quad(double (*corners)[3], uint32_t (*triangles)[3]) {
    double agreement = diagonal_agreement(corners, 0);
    uint32_t first = agreement <= 0 && diagonal_agreement(corners, 1) > agreement;
    for (uint32_t half = 0; half < 2; half++) {
        triangles[half][0] = first;
        triangles[half][1] = first + half + 1;
        triangles[half][2] = (first + half + 2) % 4;
    }
}

/* Positive if c is to the left of the line from a to b. */
static double turn(const struct node *a, const struct node *b, const struct node *c) {
    return (b->at[0] - a->at[0]) * (c->at[1] - a->at[1]) -
           (b->at[1] - a->at[1]) * (c->at[0] - a->at[0]);
}

static bool coincide(const struct node *a, const struct node *b) {
    return a->at[0] == b->at[0] && a->at[1] == b->at[1];
}

/* Drops the axis that the polygon faces most, which keeps the other coordinates exact. */
static void project(struct ring *ring, double (*corners)[3]) {
    uint32_t count = ring->corner_count;
    double normal[3] = {0};
    for (uint32_t index = 2; index < count; index++) {
        double area[3];
        outline_area_vector(corners[0], corners[index - 1], corners[index], area);
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += area[axis];
    }
    int facing = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    facing = fabs(normal[facing]) > fabs(normal[2]) ? facing : 2;
    int u = (facing + (normal[facing] < 0 ? 2 : 1)) % 3, v = 3 - facing - u;
    for (uint32_t index = 0; index < count; index++)
        ring->nodes[index] = (struct node){.at = {corners[index][u], corners[index][v]},
                                           .previous = (index + count - 1) % count,
                                           .next = (index + 1) % count,
                                           .is_convex = true};
}

static uint32_t cell_along(const struct ring *ring, int axis, double at) {
    double cell = (at - ring->lower[axis]) * ring->cells_per_unit[axis];
    return cell < ring->cells_across ? (uint32_t)cell : ring->cells_across - 1;
}

static void fill_grid(struct ring *ring) {
    for (int axis = 0; axis < 2; axis++) {
        double lower = INFINITY, upper = -INFINITY;
        for (uint32_t index = 0; index < ring->corner_count; index++) {
            lower = fmin(lower, ring->nodes[index].at[axis]);
            upper = fmax(upper, ring->nodes[index].at[axis]);
        }
        ring->lower[axis] = lower;
        ring->cells_per_unit[axis] = upper > lower ? ring->cells_across / (upper - lower) : 0;
    }
    for (uint32_t cell = 0; cell < ring->cells_across * ring->cells_across; cell++)
        ring->cells[cell] = NO_NODE;
    for (uint32_t index = 0; index < ring->corner_count; index++) {
        struct node *node = &ring->nodes[index];
        uint32_t cell = cell_along(ring, 1, node->at[1]) * ring->cells_across +
                        cell_along(ring, 0, node->at[0]);
        node->next_in_cell = ring->cells[cell];
        ring->cells[cell] = index;
    }
}

static bool is_in_wedge(const struct ring *ring, const struct node *tip, const struct node *node) {
    return turn(&ring->nodes[tip->previous], tip, node) >= 0 &&
           turn(tip, &ring->nodes[tip->next], node) >= 0;
}

static bool blocks(const struct ring *ring, const struct node *node, const struct node *tip) {
    const struct node *before = &ring->nodes[tip->previous], *after = &ring->nodes[tip->next];
    if (node->is_convex || !is_in_wedge(ring, tip, node) || turn(after, before, node) < 0)
        return false;
    /* A second visit to the tip matters only if it runs back through the ear. */
    if (coincide(node, tip))
        return is_in_wedge(ring, tip, &ring->nodes[node->previous]) &&
               is_in_wedge(ring, tip, &ring->nodes[node->next]);
    return !coincide(node, before) && !coincide(node, after);
}

/* Also unlinks the clipped nodes that it meets. */
static bool cell_blocks(struct ring *ring, uint32_t cell, const struct node *tip) {
    for (uint32_t *link = &ring->cells[cell]; *link != NO_NODE;) {
        struct node *node = &ring->nodes[*link];
        if (node->is_clipped)
            *link = node->next_in_cell;
        else if (blocks(ring, node, tip))
            return true;
        else
            link = &node->next_in_cell;
    }
    return false;
}

static bool is_ear(struct ring *ring, const struct node *tip) {
    if (!tip->is_convex || ring->blocker_count == 0)
        return tip->is_convex;
    const double *before = ring->nodes[tip->previous].at, *after = ring->nodes[tip->next].at;
    uint32_t first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = cell_along(ring, axis, fmin(tip->at[axis], fmin(before[axis], after[axis])));
        last[axis] = cell_along(ring, axis, fmax(tip->at[axis], fmax(before[axis], after[axis])));
    }
    for (uint32_t row = first[1]; row <= last[1]; row++)
        for (uint32_t column = first[0]; column <= last[0]; column++)
            if (cell_blocks(ring, row * ring->cells_across + column, tip))
                return false;
    return true;
}

static void enqueue(struct ring *ring, uint32_t index) {
    struct node *node = &ring->nodes[index];
    ring->blocker_count -= !node->is_convex;
    node->is_convex = turn(&ring->nodes[node->previous], node, &ring->nodes[node->next]) > 0;
    ring->blocker_count += !node->is_convex;
    node->queue_position = ring->queue_length;
    ring->queue[ring->queue_length++] = index;
}

static void clip(struct ring *ring, uint32_t index) {
    struct node *node = &ring->nodes[index];
    uint32_t *triangle = ring->triangles[ring->corner_count - ring->left_count--];
    triangle[0] = node->previous;
    triangle[1] = index;
    triangle[2] = node->next;
    node->is_clipped = true;
    ring->blocker_count -= !node->is_convex;
    ring->nodes[node->previous].next = node->next;
    ring->nodes[node->next].previous = node->previous;
    enqueue(ring, node->previous);
    enqueue(ring, node->next);
}

/* A repeated point, or one at which the outline turns straight back. */
static bool is_spike(const struct ring *ring, uint32_t index) {
    const struct node *node = &ring->nodes[index];
    const struct node *before = &ring->nodes[node->previous], *after = &ring->nodes[node->next];
    double onward = (node->at[0] - before->at[0]) * (after->at[0] - node->at[0]) +
                    (node->at[1] - before->at[1]) * (after->at[1] - node->at[1]);
    return onward <= 0 && turn(before, node, after) == 0;
}

/* Spikes have no area, but make their neighbours look like ears, so they go at once. */
static void clip_spikes_from(struct ring *ring, uint32_t index) {
    while (ring->left_count > 2) {
        uint32_t spike = is_spike(ring, index) ? index : ring->nodes[index].next;
        if (!is_spike(ring, spike))
            return;
        clip(ring, spike);
        index = ring->nodes[spike].previous;
    }
}

static void clip_ears(struct ring *ring) {
    ring->queue_length = 0;
    for (uint32_t index = 0; index < ring->corner_count; index++)
        if (!ring->nodes[index].is_clipped)
            enqueue(ring, index);
    for (uint32_t index = 0; index < ring->corner_count; index++)
        if (!ring->nodes[index].is_clipped)
            clip_spikes_from(ring, index);
    for (uint32_t position = 0; position < ring->queue_length && ring->left_count > 2; position++) {
        uint32_t index = ring->queue[position];
        const struct node *node = &ring->nodes[index];
        if (node->is_clipped || node->queue_position != position || !is_ear(ring, node))
            continue;
        clip(ring, index);
        clip_spikes_from(ring, node->previous);
    }
}

/* Clips whatever has no ear. True if it had no area to speak of, as with corners that only
 * rounding keeps out of line: a millionth of the bounding box is too little to see. */
static bool clip_remainder(struct ring *ring) {
    double area = 0;
    for (uint32_t index = 0; index < ring->corner_count && ring->left_count > 2; index++) {
        const struct node *node = &ring->nodes[index];
        if (node->is_clipped)
            continue;
        area += fabs(turn(&ring->nodes[node->previous], node, &ring->nodes[node->next]));
        clip(ring, index);
    }
    return area * ring->cells_per_unit[0] * ring->cells_per_unit[1] <=
           1e-6 * ring->cells_across * ring->cells_across;
}

enum outline_result outline_triangulate(double (*corners)[3], uint32_t corner_count,
                                        uint32_t (*triangles)[3]) {
    if (corner_count == 4) {
        cut_quad(corners, triangles);
        return OUTLINE_CUT;
    }
    struct ring ring = {.corner_count = corner_count,
                        .left_count = corner_count,
                        .cells_across = 1 + (uint32_t)sqrt(corner_count) / 4,
                        .triangles = triangles};
    ring.nodes = array_create(corner_count, sizeof *ring.nodes);
    ring.cells = array_create((size_t)ring.cells_across * ring.cells_across, sizeof *ring.cells);
    /* A round queues each node once, and two more for each clip. */
    ring.queue = array_create((size_t)corner_count * 3, sizeof *ring.queue);
    enum outline_result result = OUTLINE_OUT_OF_MEMORY;
    if (ring.nodes && ring.cells && ring.queue) {
        project(&ring, corners);
        fill_grid(&ring);
        for (int round = 0; round < MAX_ROUND_COUNT && ring.left_count > 2; round++)
            clip_ears(&ring);
        result = clip_remainder(&ring) ? OUTLINE_CUT : OUTLINE_TANGLED;
    }
    free(ring.nodes);
    free(ring.cells);
    free(ring.queue);
    return result;
}
