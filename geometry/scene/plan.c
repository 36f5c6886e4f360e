#include "geometry/scene/plan.h"

/* Enough to follow a walk through a house, and few enough to pose thousands of objects at each. */
enum { MOST_KEYS = 64 };

uint32_t plan_key_count(const struct scene *scene) {
    return scene->shot.frame_count < MOST_KEYS ? scene->shot.frame_count : MOST_KEYS;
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
