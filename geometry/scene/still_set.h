/* The still set is the scene without what moves. Its light holds for the whole movie, so a frame
 * need only find the change that the movers make to it. */
#ifndef GEOMETRY_SCENE_STILL_SET_H
#define GEOMETRY_SCENE_STILL_SET_H
#include "geometry/scene/scene.h"

/* Whether there are both movers and a set, and nothing about the set or any lamp ever changes.
 * It does not hold while a mover is so stretched that its patches are cut again in every frame. */
bool still_set_holds(const struct scene *scene);
/* Borrows the scene, until its `rest_version` changes. The instances keep their numbers, and the
 * movers are absent. It is never posed. NULL if memory runs out. */
struct scene *still_set_create(const struct scene *scene);
void still_set_destroy(struct scene *set); /* accepts NULL */
/* Takes up what bears on the picture alone: the time, the exposure and the fog. */
void still_set_follow(struct scene *set, const struct scene *scene);
#endif
