#include "geometry/import/common/groups.h"

#include <string.h>

static const char *list_name(struct asset *asset, struct span name) {
    char *copy = strndup(name.begin, span_length(name));
    return copy && blocks_add(&asset->part_names, copy) ? copy : NULL;
}

bool groups_name_material(struct asset *asset, struct span name, struct material *material) {
    return !asset || span_length(name) == 0 || (material->name = list_name(asset, name)) != NULL;
}

const struct group *groups_find(const struct group *groups, struct span name) {
    while (groups && !span_is(name, groups->name))
        groups = groups->outer;
    return groups;
}

bool groups_enter(struct asset *asset, struct span name, const struct group **groups) {
    if (!asset || span_length(name) == 0)
        return true;
    if (!list_name(asset, name))
        return false;
    const struct group *wanted = groups_find(asset->wanted_groups, name);
    if (!wanted || groups_find(*groups, name))
        return true;
    for (size_t index = 0; index < asset->groups.count; index++) {
        const struct group *known = asset->groups.items[index];
        if (known->name == wanted->name && known->outer == *groups) {
            *groups = known;
            return true;
        }
    }
    struct group *group = malloc(sizeof *group);
    if (!group || !blocks_add(&asset->groups, group))
        return false;
    *group = (struct group){wanted->name, *groups};
    *groups = group;
    return true;
}
