/* The plan of the shot: what holds for all of its frames, whichever are drawn. Choices that are
 * made once rest on this, so nothing pops. */
#ifndef GEOMETRY_SCENE_PLAN_H
#define GEOMETRY_SCENE_PLAN_H

#include "geometry/scene/scene.h"

/* Enough to follow a walk through a house, and few enough to pose thousands of objects at each. */
enum { PLAN_MOST_KEYS = 64 };

/* The camera's path, at frames spread evenly over the shot. As scene_camera gives it. */
uint32_t plan_key_count(const struct scene *scene);
struct view plan_camera(const struct scene *scene, uint32_t key_index);

/* The largest that each of the instance's axes gets. None is 0. */
vec3 plan_largest_scale(const struct scene *scene, const struct instance *instance);

/* A copy of the instance, placed as at a key. Its mesh is at rest. */
struct instance plan_instance(const struct scene *scene, const struct instance *instance,
                              uint32_t key_index);

/* How far an instance gets. */
struct plan_reach {
    vec3 least_scale;
    float farthest_point,
        farthest_origin;   /* the largest coordinate of its bounds, and of its origin */
    float farthest_center; /* from where the camera starts */
};

struct plan_reach plan_reach(const struct scene *scene, const struct instance *instance);

/* With the least and the most exposure of any frame. */
struct viewing plan_viewing(const struct scene *scene);

bool plan_moves_camera(const struct scene *scene);

/* Whether anything but the camera ever changes. */
bool plan_changes_light(const struct scene *scene);

#endif
