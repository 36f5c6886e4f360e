/* Processes that light one scene together. Each works out only its own patches, and they then share
 * the results. A zeroed team is one process on its own. */
#ifndef RADIOSITY_BASE_TEAM_H
#define RADIOSITY_BASE_TEAM_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "geometry/base/error.h"

/* Patches are dealt out in groups of this many, which mixes cheap and costly parts of a scene. */
enum { TEAM_GROUP_SIZE = 64 };

/* Hands out numbered jobs to members as they become free. One caller at a time. */
struct job_queue {
    void *context;
    uint32_t (*next)(void *context); /* 0 when none is left */
    void (*close)(void *context);
};

struct team {
    uint32_t index, count;
    /* Every member calls it at once, and gets the bitwise OR of the bytes of all. */
    void (*merge)(void *context, void *bytes, size_t size);
    /* Every member calls it at once. The queue borrows the jobs, of which none is 0. */
    bool (*open_queue)(void *context, const uint32_t *jobs, uint32_t job_count,
                       struct job_queue *queue, struct error *err);
    void *context;
};

static inline bool team_owns(const struct team *team, uint32_t patch_index) {
    return team->count <= 1 || patch_index / TEAM_GROUP_SIZE % team->count == team->index;
}

/* Every member calls each of these, in the same order. */

/* Gives all members each patch's item as its owner has it. */
void team_share_patches(const struct team *team, void *items, size_t item_size,
                        uint32_t patch_count);
/* The same for an item for each group of patches. */
void team_share_groups(const struct team *team, void *items, size_t item_size,
                       uint32_t group_count);
/* Whether it holds for every member. */
bool team_agrees(const struct team *team, bool holds);
/* Whether every member gives the same number. */
bool team_has_same(const struct team *team, uint32_t number);
#endif
