/* Processes that light one scene together. Each works out only its own patches, and they then share
 * the results. A zeroed team is one process on its own. */
#ifndef RADIOSITY_BASE_TEAM_H
#define RADIOSITY_BASE_TEAM_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Patches are dealt out in groups of this many, which mixes cheap and costly parts of a scene. */
enum { TEAM_GROUP_SIZE = 64 };

struct team {
    uint32_t index, count;
    /* Every member calls it at once, and gets the bitwise OR of the bytes of all. */
    void (*merge)(void *context, void *bytes, size_t size);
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
#endif
