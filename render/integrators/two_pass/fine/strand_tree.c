#include "render/integrators/two_pass/fine/strand_tree.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/wide.h"

/* Past the first depth, nodes are halved by count, so none lies below the second. */
enum { LEAF_SIZE = 2, UNEVEN_DEPTH = 32, MOST_DEPTH = 64 };

struct strand_node {
    vec3 center, half; /* of its box */
    float fineness;    /* the least */
    uint32_t count;    /* of a leaf's strands, or else 0 */
    uint32_t first;    /* of those, or the second child; the first follows its parent */
};

/* Puts first those whose middles lie below the value. Returns how many do. */
static uint32_t partition(struct strand *strands, uint32_t count, int axis, float value) {
    uint32_t below = 0;
    for (uint32_t index = 0; index < count; index++) {
        struct strand strand = strands[index];
        if (strand.from.axis[axis] + strand.to.axis[axis] >= 2 * value)
            continue;
        strands[index] = strands[below];
        strands[below++] = strand;
    }
    return below;
}

/* Returns the index after its last descendant. */
static uint32_t build(struct strand_tree *tree, uint32_t index, uint32_t first, uint32_t count,
                      int depth) {
    vec3 lower = vec3_all(INFINITY), upper = vec3_all(-INFINITY), least = lower, most = upper;
    float fineness = INFINITY;
    for (const struct strand *strand = &tree->strands[first];
         strand < &tree->strands[first + count]; strand++) {
        lower = vec3_min(
            lower, vec3_subtract(vec3_min(strand->from, strand->to), vec3_all(strand->radius)));
        upper =
            vec3_max(upper, vec3_add(vec3_max(strand->from, strand->to), vec3_all(strand->radius)));
        least = vec3_min(least, vec3_blend(strand->from, strand->to, 0.5f));
        most = vec3_max(most, vec3_blend(strand->from, strand->to, 0.5f));
        fineness = float_min(fineness, strand->fineness);
    }
    struct strand_node *node = &tree->nodes[index];
    *node =
        (struct strand_node){vec3_blend(lower, upper, 0.5f),
                             vec3_scale(vec3_subtract(upper, lower), 0.5f), fineness, count, first};
    if (count <= LEAF_SIZE)
        return index + 1;
    int axis = vec3_largest_axis(vec3_subtract(most, least));
    uint32_t below =
        partition(&tree->strands[first], count, axis, (least.axis[axis] + most.axis[axis]) / 2);
    below = below && below < count && depth < UNEVEN_DEPTH ? below : count / 2;
    node->count = 0;
    node->first = build(tree, index + 1, first, below, depth + 1);
    return build(tree, node->first, first + below, count - below, depth + 1);
}

bool strand_tree_build(struct strand_tree *tree) {
    free(tree->nodes);
    tree->nodes = array_create(2 * tree->count, sizeof *tree->nodes);
    if (tree->nodes && tree->count)
        build(tree, 0, 0, (uint32_t)tree->count, 0);
    return tree->nodes;
}

void strand_tree_clear(struct strand_tree *tree) {
    free(tree->strands);
    free(tree->nodes);
    *tree = (struct strand_tree){0};
}

#define INLINE static inline __attribute__((always_inline))

INLINE float reach_at(const struct cones *cones, int lane, float distance) {
    return cones->reach_share * (cones->widths[lane] + distance * cones->slope) +
           cones->reaches[lane] + distance * cones->reach_slope;
}

INLINE int is_fine_at(const struct cones *cones, int lane, float distance, float fineness) {
    return fineness < cones->fine_share * (cones->widths[lane] + distance * cones->slope);
}

/* The box grows by the cone's reach at its far side, and then meets the ray as slabs do. */
INLINE unsigned lanes_near_box(const struct cones *cones, float inverses[3][PACKET_SIZE],
                               const struct strand_node *node) {
    const struct packet *packet = cones->packet;
    unsigned lanes = 0;
#pragma omp simd reduction(| : lanes)
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        float x = node->center.x - packet->origin[0][lane],
              y = node->center.y - packet->origin[1][lane],
              z = node->center.z - packet->origin[2][lane];
        float far = x * packet->direction[0][lane] + y * packet->direction[1][lane] +
                    z * packet->direction[2][lane] + node->half.x + node->half.y + node->half.z;
        far = float_clamp(far, 0, packet->distance[lane]);
        float reach = reach_at(cones, lane, far),
              wide = (node->half.x + reach) * fabsf(inverses[0][lane]),
              deep = (node->half.y + reach) * fabsf(inverses[1][lane]),
              high = (node->half.z + reach) * fabsf(inverses[2][lane]);
        x *= inverses[0][lane];
        y *= inverses[1][lane];
        z *= inverses[2][lane];
        float entry = float_max(float_max(x - wide, y - deep), float_max(z - high, 0)),
              exit = float_min(float_min(x + wide, y + deep),
                               float_min(z + high, packet->distance[lane]));
        lanes |= (unsigned)((entry <= exit) & is_fine_at(cones, lane, far, node->fineness)) << lane;
    }
    return lanes;
}

/* The point of the strand that is nearest to the ray's line, and then that of the ray to it. */
static bool is_near_strand(const struct cones *cones, int lane, const struct strand *strand) {
    vec3 direction = packet_direction(cones->packet, lane),
         edge = vec3_subtract(strand->to, strand->from),
         start = vec3_subtract(strand->from, packet_origin(cones->packet, lane)),
         across = vec3_cross(edge, direction);
    float share =
        -vec3_dot(vec3_cross(start, direction), across) / (vec3_dot(across, across) + 1e-36f);
    vec3 point = vec3_add_scaled(start, edge, float_clamp(share, 0, 1));
    float distance = float_clamp(vec3_dot(point, direction), 0, cones->packet->distance[lane]);
    return vec3_length(vec3_add_scaled(point, direction, -distance)) <=
               strand->radius + reach_at(cones, lane, distance) &&
           is_fine_at(cones, lane, distance, strand->fineness);
}

static unsigned lanes_near_leaf(const struct strand_tree *tree, const struct strand_node *leaf,
                                const struct cones *cones, unsigned lanes) {
    unsigned near = 0;
    for (uint32_t index = leaf->first; index < leaf->first + leaf->count; index++)
        for (unsigned rest = lanes & ~near; rest; rest &= rest - 1)
            near |= (unsigned)is_near_strand(cones, __builtin_ctz(rest), &tree->strands[index])
                    << __builtin_ctz(rest);
    return near;
}

WIDE static unsigned search(const struct strand_tree *tree, const struct cones *cones,
                            unsigned lanes) {
    float inverses[3][PACKET_SIZE];
    for (int axis = 0; axis < 3; axis++)
        for (int lane = 0; lane < PACKET_SIZE; lane++)
            inverses[axis][lane] = 1 / (cones->packet->direction[axis][lane] +
                                        copysignf(1e-18f, cones->packet->direction[axis][lane]));
    uint32_t stack[MOST_DEPTH + 1], height = 1;
    unsigned found = 0;
    for (stack[0] = 0; height && found != lanes;) {
        uint32_t index = stack[--height];
        const struct strand_node *node = &tree->nodes[index];
        unsigned near = lanes_near_box(cones, inverses, node) & lanes & ~found;
        if (near && node->count) {
            found |= lanes_near_leaf(tree, node, cones, near);
        } else if (near) {
            stack[height++] = node->first;
            stack[height++] = index + 1;
        }
    }
    return found;
}

unsigned strand_tree_search(const struct strand_tree *tree, const struct cones *cones,
                            unsigned lanes) {
    return tree->count && lanes ? search(tree, cones, lanes) : 0;
}
