#include "geometry/scene/plan.h"

uint32_t plan_key_count(const struct scene *scene) {
    return scene->shot.frame_count < PLAN_MOST_KEYS ? scene->shot.frame_count : PLAN_MOST_KEYS;
}

static double key_time(const struct scene *scene, uint32_t index) {
    const struct shot *shot = &scene->shot;
    uint32_t count = plan_key_count(scene);
    return shot->frame_time(
        shot->source,
        count < 2 ? 1 : 1 + (uint32_t)((uint64_t)index * (shot->frame_count - 1) / (count - 1)));
}

struct view plan_camera(const struct scene *scene, uint32_t key_index) {
    return scene_camera(scene, key_time(scene, key_index));
}

bool plan_moves_camera(const struct scene *scene) {
    struct view first = plan_camera(scene, 0);
    for (uint32_t index = 1; index < plan_key_count(scene); index++) {
        struct view view = plan_camera(scene, index);
        if (!view_equal(&view, &first))
            return true;
    }
    return false;
}

vec3 plan_largest_scale(const struct scene *scene, const struct instance *instance) {
    const struct shot *shot = &scene->shot;
    vec3 scale = vec3_all(0);
    for (uint32_t index = 0; index < (instance->is_moving ? plan_key_count(scene) : 1); index++) {
        struct transform map =
            shot->pose_object(shot->source, instance->object_index, key_time(scene, index))
                .to_world;
        for (int axis = 0; axis < 3; axis++)
            scale.axis[axis] =
                float_max(scale.axis[axis], (float)hypot(hypot(map.row[0][axis], map.row[1][axis]),
                                                         map.row[2][axis]));
    }
    return vec3_largest(scale) > 1e-12f ? vec3_max(scale, vec3_all(1e-6f * vec3_largest(scale)))
                                        : vec3_all(1);
}

struct instance plan_instance(const struct scene *scene, const struct instance *instance,
                              uint32_t key_index) {
    struct instance placed = *instance;
    placed.mesh = instance_rest_mesh(instance);
    struct object_pose pose = scene->shot.pose_object(scene->shot.source, instance->object_index,
                                                      key_time(scene, key_index));
    instance_place(&placed, &pose, scene->origin);
    return placed;
}

struct plan_reach plan_reach(const struct scene *scene, const struct instance *instance) {
    struct plan_reach reach = {.least_scale = vec3_all(INFINITY)};
    for (uint32_t index = 0; index < (instance->is_moving ? plan_key_count(scene) : 1); index++) {
        struct instance placed = plan_instance(scene, instance, index);
        for (int axis = 0; axis < 3; axis++)
            reach.least_scale.axis[axis] =
                float_min(reach.least_scale.axis[axis], vec3_length(placed.to_scene.column[axis]));
        reach.farthest_point =
            float_max(reach.farthest_point,
                      vec3_largest(vec3_max(vec3_abs(placed.lower), vec3_abs(placed.upper))));
        reach.farthest_origin =
            float_max(reach.farthest_origin, vec3_largest(vec3_abs(placed.to_scene.translation)));
        reach.farthest_center = float_max(reach.farthest_center, vec3_length(placed.center));
    }
    return reach;
}

struct viewing plan_viewing(const struct scene *scene) {
    const struct shot *shot = &scene->shot;
    struct viewing viewing = {INFINITY, 0, shot->tonemap};
    for (uint32_t frame = 1; frame <= shot->frame_count; frame++) {
        float gain = viewing_gain(
            shot->atmosphere(shot->source, shot->frame_time(shot->source, frame)).exposure_stops);
        viewing.least_gain = float_min(viewing.least_gain, gain);
        viewing.most_gain = float_max(viewing.most_gain, gain);
    }
    return viewing;
}

bool plan_changes_light(const struct scene *scene) {
    bool changes = scene->shot.has_changing_sky;
    for (uint32_t index = 0; index < scene->shot.object_count; index++) {
        struct shot_object object = shot_object(&scene->shot, index);
        changes |= object.kind != OBJECT_CAMERA && object.changes;
    }
    return changes;
}
