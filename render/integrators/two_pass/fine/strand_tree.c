#include "render/integrators/two_pass/fine/strand_tree.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/wide.h"
#include "geometry/scene/sweep.h"

/* Past the first depth, nodes are halved by count, so none lies below the second. */
enum { LEAF_SIZE = 2, UNEVEN_DEPTH = 32, MOST_DEPTH = 64 };

struct strand_node {
    vec3 lower, upper;
    float fineness; /* the least */
    uint32_t count; /* of a leaf's strands, or else 0 */
    uint32_t first; /* of those, or the second child; the first follows its parent */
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

/* As a ray sees it at this share of the sweep. */
static struct strand strand_at(struct strand strand, float time) {
    struct affine map = sweep_map(strand.carrier, time);
    strand.from = affine_point(&map, affine_point(&strand.carrier->to_local, strand.from));
    strand.to = affine_point(&map, affine_point(&strand.carrier->to_local, strand.to));
    return strand;
}

static void enclose(const struct strand *strand, vec3 *lower, vec3 *upper) {
    for (int step = 0; step <= (strand->carrier ? SWEEP_STEP_COUNT : 0); step++) {
        struct strand then =
            strand->carrier ? strand_at(*strand, (float)step / SWEEP_STEP_COUNT) : *strand;
        *lower =
            vec3_min(*lower, vec3_subtract(vec3_min(then.from, then.to), vec3_all(then.radius)));
        *upper = vec3_max(*upper, vec3_add(vec3_max(then.from, then.to), vec3_all(then.radius)));
    }
}

/* Returns the index after its last descendant. */
static uint32_t build(struct strand_tree *tree, uint32_t index, uint32_t first, uint32_t count,
                      int depth) {
    struct strand *strands = &tree->strands[first];
    struct strand_node *node = &tree->nodes[index];
    *node = (struct strand_node){vec3_all(INFINITY), vec3_all(-INFINITY), INFINITY, count, first};
    vec3 least = node->lower, most = node->upper;
    for (const struct strand *strand = strands; strand < strands + count; strand++) {
        if (count <= LEAF_SIZE)
            enclose(strand, &node->lower, &node->upper);
        least = vec3_min(least, vec3_blend(strand->from, strand->to, 0.5f));
        most = vec3_max(most, vec3_blend(strand->from, strand->to, 0.5f));
        node->fineness = float_min(node->fineness, strand->fineness);
    }
    if (count <= LEAF_SIZE)
        return index + 1;
    int axis = vec3_largest_axis(vec3_subtract(most, least));
    uint32_t below = partition(strands, count, axis, (least.axis[axis] + most.axis[axis]) / 2);
    below = below && below < count && depth < UNEVEN_DEPTH ? below : count / 2;
    node->count = 0;
    node->first = build(tree, index + 1, first, below, depth + 1);
    uint32_t end = build(tree, node->first, first + below, count - below, depth + 1);
    node->lower = vec3_min(node[1].lower, tree->nodes[node->first].lower);
    node->upper = vec3_max(node[1].upper, tree->nodes[node->first].upper);
    return end;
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

INLINE float width_at(const struct cones *cones, int lane, float distance) {
    return cones->widths[lane] + distance * cones->slope;
}

/* The box grows by the cone's reach at its far side, and then meets the ray as slabs do. */
INLINE unsigned lanes_near_box(const struct cones *cones, float inverses[3][PACKET_SIZE],
                               const struct strand_node *node) {
    const struct packet *packet = cones->packet;
    vec3 center = vec3_blend(node->lower, node->upper, 0.5f),
         half = vec3_subtract(node->upper, center);
    unsigned lanes = 0;
#pragma omp simd reduction(| : lanes)
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        float x = center.x - packet->origin[0][lane], y = center.y - packet->origin[1][lane],
              z = center.z - packet->origin[2][lane];
        float far = x * packet->direction[0][lane] + y * packet->direction[1][lane] +
                    z * packet->direction[2][lane] + half.x + half.y + half.z;
        far = float_clamp(far, 0, packet->distance[lane]);
        float width = width_at(cones, lane, far),
              blur = cones->opening * (fabsf(cones->focuses[lane]) + far) + cones->drifts[lane] +
                     far * cones->turn,
              reach = cones->reach_share * width + cones->blur_share * blur,
              wide = (half.x + reach) * fabsf(inverses[0][lane]),
              deep = (half.y + reach) * fabsf(inverses[1][lane]),
              high = (half.z + reach) * fabsf(inverses[2][lane]);
        x *= inverses[0][lane];
        y *= inverses[1][lane];
        z *= inverses[2][lane];
        float entry = float_max(float_max(x - wide, y - deep), float_max(z - high, 0)),
              exit = float_min(float_min(x + wide, y + deep),
                               float_min(z + high, packet->distance[lane]));
        lanes |= (unsigned)((entry <= exit) & (node->fineness < cones->fine_share * width)) << lane;
    }
    return lanes;
}

static struct strand drawn_out(const struct strand *strand, float time, float share) {
    struct strand first = strand_at(*strand, float_max(time - share, 0));
    first.to = share > 0 ? strand_at(*strand, float_min(time + share, 1)).to : first.to;
    return first;
}

static void note_blur(struct cones *cones, const struct strand *strand, float width, float radius,
                      float drift) {
    float way = 0;
    for (int end = 0; strand->carrier && end < 2; end++)
        way += vec3_distance(strand_at(*strand, (float)end).from, strand->from);
    cones->widest_blur = float_max(cones->widest_blur, radius / width);
    cones->longest_streak = float_max(cones->longest_streak, (way + 2 * drift) / width);
}

/* The point of the strand that is nearest to the ray's line, and then that of the ray to it. */
static bool is_near_strand(struct cones *cones, int lane, const struct strand *own) {
    const float *times = own->carrier ? cones->packet->times : NULL;
    struct strand then = times ? drawn_out(own, times[lane], cones->time_share) : *own;
    vec3 direction = packet_direction(cones->packet, lane),
         edge = vec3_subtract(then.to, then.from),
         start = vec3_subtract(then.from, packet_origin(cones->packet, lane)),
         across = vec3_cross(edge, direction);
    float share =
        -vec3_dot(vec3_cross(start, direction), across) / (vec3_dot(across, across) + 1e-36f);
    vec3 point = vec3_add_scaled(start, edge, float_clamp(share, 0, 1));
    float distance = float_clamp(vec3_dot(point, direction), 0, cones->packet->distance[lane]);
    float width = width_at(cones, lane, distance),
          radius = cones->opening * fabsf(cones->focuses[lane] - distance),
          drift = cones->drifts[lane] + distance * cones->turn;
    bool is_near =
        then.fineness < cones->fine_share * width &&
        vec3_length(vec3_add_scaled(point, direction, -distance)) <=
            then.radius + cones->reach_share * width + cones->blur_share * (radius + drift);
    if (is_near && cones->blur_share > 0)
        note_blur(cones, own, width, radius, drift);
    return is_near;
}

static unsigned lanes_near_leaf(const struct strand_tree *tree, const struct strand_node *leaf,
                                struct cones *cones, unsigned lanes) {
    unsigned near = 0;
    for (uint32_t index = leaf->first; index < leaf->first + leaf->count; index++)
        for (unsigned rest = lanes & ~near; rest; rest &= rest - 1)
            near |= (unsigned)is_near_strand(cones, __builtin_ctz(rest), &tree->strands[index])
                    << __builtin_ctz(rest);
    return near;
}

WIDE static unsigned search(const struct strand_tree *tree, struct cones *cones, unsigned lanes) {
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

unsigned strand_tree_search(const struct strand_tree *tree, struct cones *cones, unsigned lanes) {
    return tree->count && lanes ? search(tree, cones, lanes) : 0;
}
