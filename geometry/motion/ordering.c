#include "geometry/motion/ordering.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/motion/camera_plan.h"
#include "geometry/motion/motion.h"

/* Placing an object places its parent, and the parent of what it looks at, so the work can double
 * with each generation. */
enum { MAX_PLACEMENT_COUNT = 1000, MOST_NAMED = 8 };
enum { EDGE_PARENT, EDGE_LOOKAT, EDGE_COUNT };
#define NO_NODE UINT32_MAX

/* The objects, and after them the viewer, which needs the parent of every camera. */
struct node {
    enum { UNSEEN, OPEN, DONE } state;
    uint32_t next_edge, caller;
    uint32_t placement_count;
};

struct walk {
    struct movie *movie;
    struct messages *messages;
    struct node *nodes;
    uint32_t *order, ordered_count;
};

static uint32_t node_of(const struct movie *movie, const struct movie_object *object) {
    return object ? (uint32_t)(object - movie->objects) : NO_NODE;
}

/* One of the things that must be placed before a node: whose statement asks for it, and which. */
struct edge {
    struct object_motion *motion;
    bool is_parent;
    uint32_t node;
};

static struct edge edge_of(const struct movie *movie, uint32_t node, uint32_t index) {
    bool is_viewer = node == movie->object_count;
    struct object_motion *motion =
        is_viewer ? movie->camera_plan->cameras[index]->motion : movie->objects[node].motion;
    if (is_viewer || index == EDGE_PARENT)
        return (struct edge){motion, true, node_of(movie, motion->parent)};
    return (struct edge){
        motion, false, motion->faces_viewer ? movie->object_count : node_of(movie, motion->target)};
}

static void cut(struct walk *walk, struct edge edge, const char *cause) {
    if (!messages_are_full(walk->messages))
        messages_add(walk->messages, MESSAGE_ERROR,
                     edge.is_parent ? edge.motion->parent_place : edge.motion->lookat_place, "%s",
                     cause);
    if (edge.is_parent) {
        edge.motion->parent = NULL;
    } else {
        edge.motion->target = NULL;
        edge.motion->faces_viewer = false;
    }
}

/* Callers lead from the cycle's last node back to its first. */
static void cut_cycle(struct walk *walk, uint32_t last, struct edge closing) {
    const struct movie *movie = walk->movie;
    char cause[ERROR_CAUSE_CAPACITY] = "parents and lookats form a cycle:";
    for (uint32_t node = last, count = 0; count < MOST_NAMED;
         node = walk->nodes[node].caller, count++) {
        struct edge edge = edge_of(movie, node, walk->nodes[node].next_edge - 1);
        const char *name = node == movie->object_count ? "viewer" : movie->objects[node].name;
        size_t length = strlen(cause);
        (void)snprintf(
            cause + length, sizeof cause - length, "%s the %s of '%.60s' on line %zu",
            count ? "," : "", edge.is_parent ? "parent" : "lookat", name,
            (edge.is_parent ? edge.motion->parent_place : edge.motion->lookat_place).line);
        if (node == closing.node)
            break;
    }
    cut(walk, closing, cause);
}

static uint32_t count_of(const struct walk *walk, uint32_t node) {
    return node == NO_NODE ? 0 : walk->nodes[node].placement_count;
}

static void close_object(struct walk *walk, uint32_t node) {
    const struct movie *movie = walk->movie;
    struct edge parent = edge_of(movie, node, EDGE_PARENT), aim = edge_of(movie, node, EDGE_LOOKAT);
    const struct movie_object *target = aim.motion->target;
    uint32_t count = 1 + count_of(walk, parent.node) +
                     count_of(walk, target ? node_of(movie, target->motion->parent) : aim.node);
    if (count > MAX_PLACEMENT_COUNT) {
        char cause[ERROR_CAUSE_CAPACITY];
        (void)snprintf(cause, sizeof cause,
                       "placing '%s' goes through more than the limit of %d parents and lookats",
                       movie->objects[node].name, MAX_PLACEMENT_COUNT);
        cut(walk, parent.node != NO_NODE ? parent : aim, cause);
        aim.motion->target = NULL;
        aim.motion->faces_viewer = false;
        count = 1;
    }
    walk->nodes[node].placement_count = count;
    walk->order[walk->ordered_count++] = node;
}

static void close_viewer(struct walk *walk, struct node *viewer) {
    const struct movie *movie = walk->movie;
    for (uint32_t index = 0; index < movie->camera_plan->camera_count; index++) {
        uint32_t count = count_of(walk, edge_of(movie, movie->object_count, index).node);
        viewer->placement_count = count > viewer->placement_count ? count : viewer->placement_count;
    }
}

/* Depth first and without recursion, since a line of lookats may be as long as the script. */
static void visit(struct walk *walk, uint32_t root) {
    const struct movie *movie = walk->movie;
    walk->nodes[root] = (struct node){.state = OPEN, .caller = NO_NODE};
    for (uint32_t index = root; index != NO_NODE;) {
        struct node *node = &walk->nodes[index];
        bool is_viewer = index == movie->object_count;
        if (node->next_edge == (is_viewer ? movie->camera_plan->camera_count : EDGE_COUNT)) {
            is_viewer ? close_viewer(walk, node) : close_object(walk, index);
            node->state = DONE;
            index = node->caller;
            continue;
        }
        struct edge edge = edge_of(movie, index, node->next_edge++);
        if (edge.node != NO_NODE && walk->nodes[edge.node].state == OPEN) {
            cut_cycle(walk, index, edge);
        } else if (edge.node != NO_NODE && walk->nodes[edge.node].state == UNSEEN) {
            walk->nodes[edge.node] = (struct node){.state = OPEN, .caller = index};
            index = edge.node;
        }
    }
}

uint32_t *ordering_find(struct movie *movie, struct messages *messages) {
    struct walk walk = {movie, messages,
                        array_create((size_t)movie->object_count + 1, sizeof *walk.nodes),
                        array_create(movie->object_count, sizeof *walk.order), 0};
    for (uint32_t index = 0; walk.nodes && walk.order && index < movie->object_count; index++)
        if (walk.nodes[index].state == UNSEEN)
            visit(&walk, index);
    if (!walk.nodes) {
        free(walk.order);
        return NULL;
    }
    free(walk.nodes);
    return walk.order;
}
