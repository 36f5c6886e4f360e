/* Finds a wall that stands on a part of a surface, with rays that skim it. */
#ifndef RADIOSITY_PATCHES_WALLS_H
#define RADIOSITY_PATCHES_WALLS_H
#include "geometry/scene/scene.h"
#include "radiosity/patches/pieces.h"

/* Only walls that never move against the instance count: every still instance for a still one, and
 * its own mesh for a moving one. So do only triangles of `least_area` in the scene. Gives the
 * wall's plane in local space, or false if there is none.
 */
bool walls_find(const struct scene *scene, uint32_t instance_index, const struct pieces *pieces,
                bool is_back, float least_area, struct plane *plane);
#endif
