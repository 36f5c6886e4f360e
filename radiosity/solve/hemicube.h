/* The hemicube (Cohen and Greenberg 1985), cast as rays in blocks of 4 by 4 cells, one packet each.
 *
 * Level 0 has eight blocks: four on the top face and one on each side. Each level halves the cells
 * both ways. Each opening in view adds one more. A cell ends on a target, whose radiance the solver
 * supplies. Where it meets a mirror, glass or a see-through surface it also follows on, and
 * extensions name the further targets: these are the extended form factors of Wallace, Cohen and
 * Greenberg 1987 and Sillion and Puech 1989. */
#ifndef RADIOSITY_SOLVE_HEMICUBE_H
#define RADIOSITY_SOLVE_HEMICUBE_H
#include <stdatomic.h>

#include "radiosity/patches/patches.h"
#include "radiosity/solve/opening_view.h"

enum { HEMICUBE_ROOT_COUNT = 8, HEMICUBE_MOST_EXTENSIONS = 24 * PACKET_SIZE };

/* A target is a patch, or a cell of the sky, or a patch together with its light as a lamp. A cell
 * counts that light only on paths that shadow rays cannot follow. */
static inline uint32_t target_sky(const struct patch_set *patches) {
    return patches->count;
}
static inline uint32_t target_with_lamp(const struct patch_set *patches, uint32_t patch) {
    return patches->count + SKY_CELL_COUNT + patch;
}
/* An element that stands close to a patch sees the part of it about one of its points. */
static inline uint32_t target_point(const struct patch_set *patches, uint32_t patch,
                                    uint32_t point) {
    return 2 * patches->count + SKY_CELL_COUNT + PATCH_POINT_COUNT * patch + point;
}
/* The inverse of those two. Not for the sky. */
static inline uint32_t target_patch(const struct patch_set *patches, uint32_t target) {
    uint32_t first_point = target_point(patches, 0, 0);
    return target < patches->count ? target
           : target < first_point  ? target - target_with_lamp(patches, 0)
                                   : (target - first_point) / PATCH_POINT_COUNT;
}
static inline size_t target_count(const struct patch_set *patches) {
    return target_point(patches, patches->count, 0);
}

struct block_name {
    uint8_t root, level;
    uint8_t column, row;
};

struct extension {
    uint32_t cell, target;
    vec3 weight; /* what the surfaces on the way let through */
};

struct block {
    struct packet packet;       /* directions, and distances to the first hit */
    float weights[PACKET_SIZE]; /* form factors; divide by their sum over the hemicube */
    float whole_weight;         /* their sum, before the openings took their part */
    uint32_t targets[PACKET_SIZE];
    uint32_t extension_count;
    struct extension extensions[HEMICUBE_MOST_EXTENSIONS];
};

/* What blocks met among the still instances, which holds for the whole movie. Starts zeroed. */
struct hemicube_memo {
    struct memo_block *blocks;
    uint32_t count, capacity, cursor;
    uint32_t byte_count;
};

/* Shared by all memos. Nothing more is remembered once it is spent. */
struct memo_budget {
    _Atomic size_t used_bytes;
    size_t limit_bytes;
};

struct hemicube {
    const struct scene *scene;
    const struct patch_set *patches;
    struct affine frame; /* the third column is the normal */
    uint32_t seed;
    bool sees_points;           /* of the patches close by */
    struct hemicube_memo *memo; /* or NULL */
    struct memo_budget *budget;
    uint64_t *ray_count;
    struct opening_view openings; /* from the frame */
};

/* Stands on the surface, turned about the normal by the seed. It turns with a moving instance. */
struct affine hemicube_frame(const struct surface *surface, const struct affine *instance_frame,
                             uint32_t seed);
/* The result is the same with any memo or none. */
void hemicube_cast(const struct hemicube *hemicube, struct block_name name, struct block *block);
/* For a block whose rays the caller has spread over the whole hemisphere, by the cosine. */
void hemicube_sketch(const struct hemicube *hemicube, bool follows_on, struct block *block);
/* The index of the block of level 1 that holds a direction in the hemicube's own frame. */
uint32_t hemicube_quarter_toward(vec3 direction);
void hemicube_memo_clear(struct hemicube_memo *memo, struct memo_budget *budget);

static inline uint32_t hemicube_block_count(uint32_t level) {
    return (uint32_t)HEMICUBE_ROOT_COUNT << 2 * level;
}

/* Those of the openings in view follow the hemicube's own. */
static inline struct block_name hemicube_block(uint32_t level, uint32_t index) {
    uint32_t mask = (1u << level) - 1;
    return (struct block_name){(uint8_t)(index >> 2 * level), (uint8_t)level,
                               (uint8_t)(index & mask), (uint8_t)(index >> level & mask)};
}

static inline struct block_name hemicube_child(struct block_name name, int child) {
    return (struct block_name){name.root, (uint8_t)(name.level + 1),
                               (uint8_t)(2 * name.column + (child & 1)),
                               (uint8_t)(2 * name.row + child / 2)};
}
#endif
