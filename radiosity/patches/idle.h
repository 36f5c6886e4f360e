/* Half of a crowd's patches line the insides of solids, where they take memory and do nothing. */
#ifndef RADIOSITY_PATCHES_IDLE_H
#define RADIOSITY_PATCHES_IDLE_H
#include "radiosity/patches/patches.h"

/* Leaves one idle patch for each material of an instance. Call it once the outlooks are known.
 * False if memory runs out. */
bool idle_merge(struct patch_set *set);
#endif
