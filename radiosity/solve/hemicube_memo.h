/* What a hemicube's blocks met among the still instances, which holds for the whole movie. */
#ifndef RADIOSITY_SOLVE_HEMICUBE_MEMO_H
#define RADIOSITY_SOLVE_HEMICUBE_MEMO_H
#include "radiosity/solve/hemicube.h"

enum { MEMO_MOST_LEGS = 8 * PACKET_SIZE };

/* The rays by which a block's cells went on from specular hits. While no mover crosses any, its
 * extensions hold. */
struct legs {
    struct leg {
        vec3 origin, direction;
        float distance;
        uint16_t lane, depth;
    } items[MEMO_MOST_LEGS];
    uint32_t count;
    bool is_void; /* they met a mover, or were too many */
};

/* Fills in the block's targets, distances and specular hits. NULL if it is not remembered. What
 * this and the next return is good until another block is added. */
struct memo_block *memo_recall(const struct hemicube *hemicube, uint32_t key, struct block *block);
/* For a block that was cast at the still instances. NULL if there is no room, which only costs
 * time. */
struct memo_block *memo_add(const struct hemicube *hemicube, uint32_t key,
                            const struct block *block);
/* False unless they are remembered, and still hold. */
bool memo_recall_extensions(const struct hemicube *hemicube, const struct memo_block *stored,
                            struct block *block);
void memo_add_extensions(const struct hemicube *hemicube, struct memo_block *stored,
                         const struct block *block, const struct legs *legs);

static inline unsigned packet_specular_lanes(const struct scene *scene,
                                             const struct packet *packet) {
    unsigned lanes = 0;
    for (int lane = 0; scene->has_specular && lane < PACKET_SIZE; lane++)
        if (packet->instance[lane] != NO_INSTANCE)
            lanes |= (unsigned)rays_hit_bsdf(scene, packet, lane)->is_specular << lane;
    return lanes;
}
#endif
