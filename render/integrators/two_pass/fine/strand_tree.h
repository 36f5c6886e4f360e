/* Capsules around things so fine that rays slip past them, and which of those a packet comes near.
 */
#ifndef RENDER_INTEGRATORS_TWO_PASS_FINE_STRAND_TREE_H
#define RENDER_INTEGRATORS_TWO_PASS_FINE_STRAND_TREE_H
#include "geometry/scene/packet.h"

/* Lamps show however small they are, so they are kept apart. */
enum strand_kind { STRAND_DULL, STRAND_LAMP, STRAND_KIND_COUNT };

struct strand {
    vec3 from, to;
    float radius;
    float fineness; /* the width of the finest line that is missed as easily */
};

/* Starts zeroed. Its owner fills in the strands. */
struct strand_tree {
    struct strand *strands;
    size_t count, capacity;
    struct strand_node *nodes;
};

/* About each ray. At the distance t, they are `width + t * slope` wide. */
struct cones {
    const struct packet *packet; /* traced, so that each ends at its hit */
    float widths[PACKET_SIZE], slope;
    float fine_share;                        /* of that width: only finer strands count */
    float reach_share;                       /* of that width: how near they must come */
    float reaches[PACKET_SIZE], reach_slope; /* a further reach, likewise */
};

/* Reorders the strands. False if memory runs out. */
bool strand_tree_build(struct strand_tree *tree);
void strand_tree_clear(struct strand_tree *tree);
/* Those of these lanes whose cones meet a strand. */
unsigned strand_tree_search(const struct strand_tree *tree, const struct cones *cones,
                            unsigned lanes);
#endif
