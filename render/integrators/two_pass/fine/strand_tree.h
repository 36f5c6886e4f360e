/* Capsules around things so fine that rays slip past them, and which of those a packet comes near.
 */
#ifndef RENDER_INTEGRATORS_TWO_PASS_FINE_STRAND_TREE_H
#define RENDER_INTEGRATORS_TWO_PASS_FINE_STRAND_TREE_H
#include "geometry/scene/instance.h"
#include "geometry/scene/packet.h"

/* Lamps show however small they are, so they are kept apart. */
enum strand_kind { STRAND_DULL, STRAND_LAMP, STRAND_KIND_COUNT };

struct strand {
    const struct instance *carrier; /* takes it along during the sweep; or NULL */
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
    float fine_share;  /* of that width: only finer strands count */
    float reach_share; /* of that width: how near they must come */
    /* A lens spreads what lies at the distance t over the radius opening * |focus - t|, and the
     * camera's motion by drift + t * turn each way. */
    float opening, focuses[PACKET_SIZE], drifts[PACKET_SIZE], turn;
    float blur_share; /* of those: a further reach */
    float
        time_share; /* of the sweep, each way from a ray's time, over which a strand is drawn out */
    float widest_blur, longest_streak; /* of the strands met so far, in the cones' widths */
};

/* Reorders the strands. False if memory runs out. */
bool strand_tree_build(struct strand_tree *tree);
void strand_tree_clear(struct strand_tree *tree);
/* Those of these lanes whose cones meet a strand. */
unsigned strand_tree_search(const struct strand_tree *tree, struct cones *cones, unsigned lanes);
#endif
