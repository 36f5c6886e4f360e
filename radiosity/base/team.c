#include "radiosity/base/team.h"

#include <string.h>

/* An OR with zeros changes no bit, so the result cannot depend on the order of the merging. */
static void share(const struct team *team, char *bytes, size_t size, size_t group_size) {
    if (team->count <= 1)
        return;
    for (size_t group = 0, start = 0; start < size; group++, start += group_size)
        if (group % team->count != team->index)
            memset(bytes + start, 0, size - start < group_size ? size - start : group_size);
    team->merge(team->context, bytes, size);
}

void team_share_patches(const struct team *team, void *items, size_t item_size,
                        uint32_t patch_count) {
    share(team, items, item_size * patch_count, item_size * TEAM_GROUP_SIZE);
}

void team_share_groups(const struct team *team, void *items, size_t item_size,
                       uint32_t group_count) {
    share(team, items, item_size * group_count, item_size);
}

bool team_agrees(const struct team *team, bool holds) {
    uint8_t objects = !holds;
    if (team->count > 1)
        team->merge(team->context, &objects, 1);
    return !objects;
}

/* They differ if some bit is set for one member and clear for another. */
bool team_has_same(const struct team *team, uint32_t number) {
    uint32_t bits[2] = {number, ~number};
    if (team->count > 1)
        team->merge(team->context, bits, sizeof bits);
    return !(bits[0] & bits[1]);
}
