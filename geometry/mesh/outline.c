/* Ear clipping (Meisters 1975). Only corners that are not convex can block an ear, and a tree of
 * boxes over runs of the outline finds those near it. Only the two neighbours of a clipped ear need
 * another look, so a queue replaces the walk round the outline. They go to its back, which gives
 * fat triangles instead of a fan. */
#include "geometry/mesh/outline.h"

#include <math.h>
#include <stdlib.h>

#include "geometry/base/array.h"

#define INVISIBLE_AREA_SHARE 1e-6 /* of a polygon: about a pixel, if it fills the picture */

enum {
    /* One round cuts any simple outline. Where it touches itself, a clip can free a distant ear. */
    MAX_ROUND_COUNT = 8,
    /* Boxes looked at, a few seconds' worth. Only a huge scribble, which defeats the tree, needs
       more. */
    MAX_EFFORT = 300000000,
};

struct node {
    double at[2];
    uint32_t previous, next;
    uint32_t queue_position; /* of its newest entry; older ones are stale */
    bool is_clipped, is_blocker;
};

struct box {
    double lower[2], upper[2];
};

static const struct box empty_box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

/* The part of the outline that is left, counter-clockwise in a plane. */
struct ring {
    struct node *nodes;
    uint32_t corner_count, left_count;
    double area; /* twice that of the whole outline */
    /* Bounds of the blockers. Box i holds boxes 2i and 2i + 1; node i has box corner_count + i. */
    struct box *boxes;
    uint64_t effort;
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
        ring->nodes[index] = (struct node){
            .at = {corners[index][u], corners[index][v]},
            .previous = (index + count - 1) % count,
            .next = (index + 1) % count,
        };
    ring->area = fabs(normal[facing]);
    for (uint32_t index = 0; index < 2 * count; index++)
        ring->boxes[index] = empty_box;
}

static struct box box_of(const struct node *node) {
    return (struct box){{node->at[0], node->at[1]}, {node->at[0], node->at[1]}};
}

static struct box box_union(struct box a, struct box b) {
    for (int axis = 0; axis < 2; axis++) {
        a.lower[axis] = b.lower[axis] < a.lower[axis] ? b.lower[axis] : a.lower[axis];
        a.upper[axis] = b.upper[axis] > a.upper[axis] ? b.upper[axis] : a.upper[axis];
    }
    return a;
}

static void set_blocker(struct ring *ring, uint32_t index, bool is_blocker) {
    struct node *node = &ring->nodes[index];
    if (node->is_blocker == is_blocker)
        return;
    node->is_blocker = is_blocker;
    size_t box = (size_t)ring->corner_count + index;
    ring->boxes[box] = is_blocker ? box_of(node) : empty_box;
    for (box /= 2; box > 0; box /= 2)
        ring->boxes[box] = box_union(ring->boxes[2 * box], ring->boxes[2 * box + 1]);
}

static bool boxes_meet(const struct box *a, const struct box *b) {
    return a->lower[0] <= b->upper[0] && b->lower[0] <= a->upper[0] && a->lower[1] <= b->upper[1] &&
           b->lower[1] <= a->upper[1];
}

/* Whether any of the box is on or to the left of the line from a to b. */
static bool reaches_left(const struct node *a, const struct node *b, const struct box *box) {
    struct node leftmost = {.at = {b->at[1] > a->at[1] ? box->lower[0] : box->upper[0],
                                   b->at[0] > a->at[0] ? box->upper[1] : box->lower[1]}};
    return turn(a, b, &leftmost) >= 0;
}

static bool is_in_wedge(const struct ring *ring, const struct node *tip, const struct node *node) {
    return turn(&ring->nodes[tip->previous], tip, node) >= 0 &&
           turn(tip, &ring->nodes[tip->next], node) >= 0;
}

/* For a blocker that lies in the ear or on its edge. */
static bool blocks(const struct ring *ring, const struct node *node, const struct node *tip) {
    /* A second visit to the tip matters only if it runs back through the ear. */
    if (coincide(node, tip))
        return is_in_wedge(ring, tip, &ring->nodes[node->previous]) &&
               is_in_wedge(ring, tip, &ring->nodes[node->next]);
    return !coincide(node, &ring->nodes[tip->previous]) && !coincide(node, &ring->nodes[tip->next]);
}

static bool is_ear(struct ring *ring, const struct node *tip) {
    if (tip->is_blocker || ring->effort > MAX_EFFORT)
        return false;
    const struct node *before = &ring->nodes[tip->previous], *after = &ring->nodes[tip->next];
    struct box bounds = box_union(box_of(tip), box_union(box_of(before), box_of(after)));
    size_t pending[64] = {1}, pending_count = 1; /* at most one for each level of the tree */
    for (; pending_count > 0; ring->effort++) {
        size_t index = pending[--pending_count];
        const struct box *box = &ring->boxes[index];
        if (!boxes_meet(box, &bounds) || !reaches_left(after, before, box) ||
            !reaches_left(before, tip, box) || !reaches_left(tip, after, box))
            continue;
        if (index < ring->corner_count) {
            pending[pending_count++] = 2 * index;
            pending[pending_count++] = 2 * index + 1;
        } else if (blocks(ring, &ring->nodes[index - ring->corner_count], tip)) {
            return false;
        }
    }
    return true;
}

static void enqueue(struct ring *ring, uint32_t index) {
    struct node *node = &ring->nodes[index];
    set_blocker(ring, index,
                turn(&ring->nodes[node->previous], node, &ring->nodes[node->next]) <= 0);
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
    set_blocker(ring, index, false);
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
 * rounding keeps out of line. */
static bool clip_remainder(struct ring *ring) {
    double area = 0;
    for (uint32_t index = 0; index < ring->corner_count && ring->left_count > 2; index++) {
        const struct node *node = &ring->nodes[index];
        if (node->is_clipped)
            continue;
        area += fabs(turn(&ring->nodes[node->previous], node, &ring->nodes[node->next]));
        clip(ring, index);
    }
    return area <= INVISIBLE_AREA_SHARE * ring->area;
}

enum outline_result outline_triangulate(double (*corners)[3], uint32_t corner_count,
                                        uint32_t (*triangles)[3]) {
    if (corner_count == 4) {
        cut_quad(corners, triangles);
        return OUTLINE_CUT;
    }
    struct ring ring = {
        .corner_count = corner_count, .left_count = corner_count, .triangles = triangles};
    ring.nodes = array_create(corner_count, sizeof *ring.nodes);
    ring.boxes = array_create((size_t)corner_count * 2, sizeof *ring.boxes);
    /* A round queues each node once, and two more for each clip. */
    ring.queue = array_create((size_t)corner_count * 3, sizeof *ring.queue);
    enum outline_result result = OUTLINE_OUT_OF_MEMORY;
    if (ring.nodes && ring.boxes && ring.queue) {
        project(&ring, corners);
        for (int round = 0; round < MAX_ROUND_COUNT && ring.left_count > 2; round++)
            clip_ears(&ring);
        result = clip_remainder(&ring) ? OUTLINE_CUT : OUTLINE_TANGLED;
        if (ring.effort > MAX_EFFORT)
            result = OUTLINE_TOO_INTRICATE;
    }
    free(ring.nodes);
    free(ring.boxes);
    free(ring.queue);
    return result;
}
