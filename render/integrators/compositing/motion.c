#include "render/integrators/compositing/motion.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/scene/deformation.h"

static double next_frame_time(const struct scene *scene) {
    const struct shot *shot = &scene->shot;
    return scene->timing.time + (shot->frame_count > 1 ? shot->frame_time(shot->source, 2) -
                                                             shot->frame_time(shot->source, 1)
                                                       : 0);
}

/* A cut is no motion. */
static struct view next_camera(const struct scene *scene, double time) {
    const struct shot *shot = &scene->shot;
    bool is_cut = strcmp(shot->pose_camera(shot->source, scene->timing.time).name,
                         shot->pose_camera(shot->source, time).name) != 0;
    return scene_camera(scene, is_cut ? scene->timing.time : time);
}

/* Vertices can be followed only while the rest mesh stays. */
static bool pose_next(struct next_pose *next, const struct scene *scene,
                      const struct instance *instance, double time, struct error *err) {
    const struct shot *shot = &scene->shot;
    next->to_scene = instance->to_scene;
    if (!instance->is_moving || !instance->is_visible)
        return true;
    struct object_pose pose = shot->pose_object(shot->source, instance->object_index, time);
    struct instance then = {.mesh = instance->mesh};
    instance_place(&then, &pose, scene->origin);
    if (vec3_length(then.center) + then.radius < FARTHEST_COORDINATE)
        next->to_scene = then.to_scene;
    uint32_t number = REST_MESH_NONE;
    return !instance->is_reshaped ||
           (shape_find_rest(shot, instance->object_index, time, &number, err) &&
            (number != instance->deformation->shape.rest_number ||
             shape_set_time(&next->shape, shot, instance->object_index, time, err)));
}

bool motion_field_prepare(struct motion_field *field, const struct scene *scene,
                          const struct film *film, struct error *err) {
    double time = next_frame_time(scene);
    struct view now = scene_camera(scene, scene->timing.time), next = next_camera(scene, time);
    *field = (struct motion_field){scene, eye_view(&now, film, 0, 0), eye_view(&next, film, 0, 0),
                                   array_create(scene->instance_count, sizeof *field->poses)};
    if (!field->poses)
        return error_out_of_memory(err);
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (!pose_next(&field->poses[index], scene, &scene->instances[index], time, err))
            return false;
    return true;
}

void motion_field_clear(struct motion_field *field) {
    for (uint32_t index = 0; field->poses && index < field->scene->instance_count; index++)
        shape_clear(&field->poses[index].shape);
    free(field->poses);
}

/* The sky is too far for anything but a turn to move it. */
static vec3 project_direction(struct view view, vec3 direction) {
    view.map.translation = vec3_all(0);
    return view.is_parallel ? vec3_all(0) : lens_project(&view, direction);
}

static vec3 hit_point(const struct mesh *mesh, const struct affine *to_scene,
                      const struct packet *packet, int lane) {
    return affine_point(to_scene, mesh_interpolate(mesh, mesh->positions, packet->triangle[lane],
                                                   packet->u[lane], packet->v[lane]));
}

/* Both ends are projected alike, so what is still has no motion at all. */
void motion_field_find(const struct motion_field *field, const struct packet *packet, int lane,
                       float pixels[2]) {
    vec3 from, to;
    if (packet->instance[lane] == NO_INSTANCE) {
        from = project_direction(field->now, packet_direction(packet, lane));
        to = project_direction(field->next, packet_direction(packet, lane));
    } else {
        const struct instance *instance = &field->scene->instances[packet->instance[lane]];
        const struct next_pose *next = &field->poses[packet->instance[lane]];
        from =
            lens_project(&field->now, hit_point(instance->mesh, &instance->to_scene, packet, lane));
        to = lens_project(&field->next,
                          hit_point(next->shape.mesh ? next->shape.mesh : instance->mesh,
                                    &next->to_scene, packet, lane));
    }
    for (int axis = 0; axis < 2; axis++)
        pixels[axis] = from.z > 0 && to.z > 0 ? to.axis[axis] - from.axis[axis] : 0;
}
