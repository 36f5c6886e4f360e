/* The names by which a script can pick some of a file's faces. */
#ifndef GEOMETRY_IMPORT_COMMON_GROUPS_H
#define GEOMETRY_IMPORT_COMMON_GROUPS_H
#include "geometry/import/common/asset.h"

/* Each of these lists the name among the asset's parts, unless it is empty or the asset is NULL.
 * False if memory runs out. */
bool groups_name_material(struct asset *asset, struct span name, struct material *material);
/* Puts it within `*groups`, if it is wanted. Equal nests are the same in memory. */
bool groups_enter(struct asset *asset, struct span name, const struct group **groups);

/* Without regard to the case of A to Z. NULL if none of the nest has that name. */
const struct group *groups_find(const struct group *groups, struct span name);
#endif
