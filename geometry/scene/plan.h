/* The plan of the shot: what holds for all of its frames, whichever are drawn. Choices that are
 * made once rest on this, so nothing pops. */
#ifndef GEOMETRY_SCENE_PLAN_H
#define GEOMETRY_SCENE_PLAN_H

#include "geometry/scene/scene.h"

/* The camera's path, at frames spread evenly over the shot. As scene_camera gives it. */
uint32_t plan_key_count(const struct scene *scene);
struct view plan_camera(const struct scene *scene, uint32_t key_index);

/* The largest that each of the instance's axes gets. None is 0. */
vec3 plan_largest_scale(const struct scene *scene, const struct instance *instance);

/* With the least and the most exposure of any frame. */
struct viewing plan_viewing(const struct scene *scene);

/* Whether anything but the camera ever changes. */
bool plan_changes_light(const struct scene *scene);

#endif
