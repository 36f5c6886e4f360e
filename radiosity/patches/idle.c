#include "radiosity/patches/idle.h"

#include <stdlib.h>

#include "geometry/base/array.h"

static void renumber(uint32_t *link, const uint32_t *numbers) {
    if (!(*link & LINK_IS_FORK))
        *link = numbers[*link];
}

/* Moves those that are kept to the front, and returns how many they are. */
static uint32_t pack_patches(struct patch_set *set, uint32_t *numbers) {
    uint32_t count = 0, idle = UINT32_MAX;
    for (uint32_t index = 0; index < set->count; index++) {
        struct patch patch = set->patches[index];
        bool is_merged = patch_is_idle(&patch) && idle != UINT32_MAX &&
                         set->patches[idle].instance_index == patch.instance_index &&
                         set->patches[idle].material_index == patch.material_index;
        numbers[index] = is_merged ? idle : count;
        if (is_merged)
            continue;
        idle = patch_is_idle(&patch) ? count : idle;
        set->patches[count++] = patch;
    }
    return count;
}

/* No reshaped instance is sealed, so the anchors keep their places. */
bool idle_merge(struct patch_set *set) {
    uint32_t *numbers = array_create(set->count, sizeof *numbers);
    if (!numbers)
        return false;
    uint32_t count = pack_patches(set, numbers);
    for (size_t index = 0; index < set->all.link_count; index++)
        renumber(&set->links[index], numbers);
    for (size_t index = 0; index < set->all.fork_count; index++)
        for (int side = 0; side < 2; side++)
            renumber(&set->forks[index].links[side], numbers);
    free(numbers);
    set->fixed.patch_count -= set->count - count;
    set->all.patch_count = set->count = count;
    struct patch *patches = realloc(set->patches, (count + 1) * sizeof *patches);
    set->patches = patches ? patches : set->patches;
    return true;
}
