#include "geometry/scene/sweep.h"

#include "geometry/scene/deformation.h"

double sweep_time(const struct scene *scene, int step) {
    return timing_within(scene->timing.sweep, (double)step / SWEEP_STEP_COUNT);
}

bool sweep_update(struct scene *scene) {
    bool has_changed = false, is_swept = false;
#pragma omp parallel for reduction(|| : has_changed, is_swept) if (scene->moving_count > 8)
    for (uint32_t index = 0; index < scene->moving_count; index++) {
        const struct instance *instance = &scene->instances[scene->moving_instances[index]];
        is_swept = is_swept || (instance->is_visible && deformation_is_swept(instance));
        for (int step = 0; step <= SWEEP_STEP_COUNT; step++) {
            struct object_pose pose = scene->shot.pose_object(
                scene->shot.source, instance->object_index, sweep_time(scene, step));
            struct instance then = {.mesh = instance->mesh};
            instance_place(&then, &pose, scene->origin);
            bool is_usable = then.is_visible && then.is_mirrored == instance->is_mirrored &&
                             vec3_length(then.center) + then.radius < FARTHEST_COORDINATE;
            const struct affine *map = is_usable ? &then.to_scene : &instance->to_scene;
            has_changed = has_changed || !affine_equal(map, &instance->sweep[step]);
            is_swept =
                is_swept || (instance->is_visible && !affine_equal(map, &instance->to_scene));
            instance->sweep[step] = *map;
        }
    }
    scene->is_swept = is_swept;
    return has_changed;
}

/* Returns the step in which the time lies, and leaves in its place the share of that step. */
static uint32_t step_at(uint32_t step_count, float *time) {
    uint32_t step = (uint32_t)float_min(*time * (float)step_count, (float)step_count - 1);
    *time = *time * (float)step_count - (float)step;
    return step;
}

struct affine sweep_map(const struct instance *instance, float time) {
    if (!instance->sweep)
        return instance->to_scene;
    const struct affine *from = &instance->sweep[step_at(SWEEP_STEP_COUNT, &time)];
    return affine_blend(from, from + 1, time);
}

void sweep_triangle_corners(const struct instance *instance, uint32_t triangle, float time,
                            vec3 corners[3]) {
    struct affine map = sweep_map(instance, time);
    vec3 *const *steps =
        deformation_is_swept(instance)
            ? &instance->deformation->sweep[step_at(instance->deformation->step_count, &time)]
            : NULL;
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = instance->mesh->triangles[triangle][corner];
        corners[corner] =
            affine_point(&map, steps ? vec3_blend(steps[0][vertex], steps[1][vertex], time)
                                     : instance->mesh->positions[vertex]);
    }
}

void sweep_aim_shadow_ray(const struct instance *instance, float time, struct packet *packet,
                          int lane) {
    const float rounding_share = 1e-3f;
    struct affine then = sweep_map(instance, time);
    vec3 origin = packet_origin(packet, lane),
         end =
             affine_point(&then, affine_point(&instance->to_local, packet_hit_point(packet, lane)));
    float reach = vec3_distance(origin, end);
    if (reach > 0)
        packet_set_ray(packet, lane, origin, vec3_scale(vec3_subtract(end, origin), 1 / reach),
                       (1 - rounding_share) * reach);
}

unsigned sweep_settle_hits(const struct scene *scene, struct packet *packet) {
    unsigned lanes = 0;
    for (unsigned rest = packet->times ? packet_active_lanes(packet) : 0; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        if (packet->instance[lane] == NO_INSTANCE ||
            !scene->instances[packet->instance[lane]].is_moving)
            continue;
        lanes |= 1u << lane;
        const struct instance *instance = &scene->instances[packet->instance[lane]];
        struct affine then = affine_without_scale(
            &instance->sweep[(int)(packet->times[lane] * SWEEP_STEP_COUNT + 0.5f)]);
        vec3 direction = affine_direction(&instance->rigid,
                                          affine_transposed(&then, packet_direction(packet, lane))),
             corners[3];
        instance_triangle_corners(instance, packet->triangle[lane], corners);
        if (deformation_is_swept(instance))
            direction = deformation_settle_hit(instance, packet, lane, direction);
        vec3 point = vec3_add_scaled(vec3_blend(corners[0], corners[1], packet->u[lane]),
                                     vec3_subtract(corners[2], corners[0]), packet->v[lane]);
        lane_set(packet->direction, lane, direction);
        lane_set(packet->origin, lane, vec3_add_scaled(point, direction, -packet->distance[lane]));
    }
    return lanes;
}
