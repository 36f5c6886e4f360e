#include "geometry/scene/scene.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/scene/clearance.h"
#include "geometry/scene/deformation.h"
#include "geometry/scene/media.h"
#include "geometry/scene/sweep.h"

/* The default light: together they bring a white face turned to the sun to just under 1. */
static const vec3 default_sky = {{0.42f, 0.50f, 0.62f}};
static const vec3 default_sun = {{2.05f, 1.80f, 1.40f}};
static const vec3 default_sun_direction = {{0.48f, -0.36f, 0.8f}};
#define DEFAULT_SUN_HALF_ANGLE_RADIANS 0.06f

static vec3 vec3_from_doubles(const double values[3]) {
    return vec3_make((float)values[0], (float)values[1], (float)values[2]);
}

vec3 scene_from_world(const struct scene *scene, const double point[3]) {
    double relative[3];
    for (int axis = 0; axis < 3; axis++)
        relative[axis] = point[axis] - scene->origin[axis];
    return vec3_from_doubles(relative);
}

struct view scene_camera(const struct scene *scene, double time) {
    struct camera_pose pose = scene->shot.pose_camera(scene->shot.source, time);
    bool is_parallel = pose.view_height > 0;
    float half_height =
        (float)(is_parallel ? pose.view_height / 2 : tan(pose.lens_degrees * PI / 360));
    vec3 ahead = vec3_from_doubles(pose.direction), up = vec3_from_doubles(pose.up);
    struct view view = {
        {{vec3_scale(vec3_cross(ahead, up), half_height), vec3_scale(up, half_height), ahead},
         scene_from_world(scene, pose.position)},
        is_parallel};
    return view_from(view, 2 * (float)pose.shift[0], 2 * (float)pose.shift[1]);
}

static struct point_light pose_point_light(const struct scene *scene,
                                           const struct object_pose *pose) {
    double position[3];
    transform_point(&pose->to_world, (double[3]){0}, position);
    return (struct point_light){
        .position = pose->at_infinity ? vec3_normalize(vec3_from_doubles(position))
                                      : scene_from_world(scene, position),
        .strength = pose->visible ? vec3_max(pose->look.light, vec3_all(0)) : vec3_all(0),
        .is_sun = pose->at_infinity,
        .is_unreflected = pose->look.visibility & HIDDEN_FROM_REFLECTION,
        .beam = beam_from_pose(pose),
        .half_angle_radians = pose->at_infinity ? (float)(pose->sun_width_degrees * PI / 360) : 0};
}

static unsigned pose_point_lights(struct scene *scene) {
    unsigned changes = 0;
    struct point_light *light = scene->point_lights;
    for (uint32_t index = 0; index < scene->shot.object_count; index++) {
        if (shot_object(&scene->shot, index).kind != OBJECT_POINT)
            continue;
        struct object_pose pose = timing_pose_object(&scene->shot, index, &scene->timing);
        struct point_light posed = pose_point_light(scene, &pose);
        bool same_place = vec3_equal(posed.position, light->position) &&
                          posed.is_sun == light->is_sun && beam_equal(&posed.beam, &light->beam) &&
                          posed.half_angle_radians == light->half_angle_radians;
        if (!vec3_equal(posed.strength, light->strength) ||
            (!same_place && vec3_largest(posed.strength) > 0))
            changes = CHANGE_LIGHT;
        *light++ = posed;
    }
    return changes;
}

/* The suns of the sky's map are the last of the point lights. */
static unsigned pose_sky(struct scene *scene) {
    struct atmosphere atmosphere = timing_atmosphere(&scene->shot, &scene->timing);
    float gain = viewing_gain(atmosphere.exposure_stops);
    scene->viewing = (struct viewing){gain, gain, scene->shot.tonemap};
    scene->fog_color = atmosphere.fog_color;
    scene->fog_density = atmosphere.fog_density;
    if (scene->shot.has_default_light)
        atmosphere.sky = default_sky;
    if (!sky_set_pose(&scene->dome, &atmosphere))
        return 0;
    scene->sky = scene->dome.mean;
    for (uint32_t index = 0; index < scene->dome.suns.count; index++) {
        struct sky_sun sun = sky_posed_sun(&scene->dome, index);
        scene->point_lights[scene->point_light_count - 1 - index] =
            (struct point_light){.position = sun.direction,
                                 .strength = sun.irradiance,
                                 .is_sun = true,
                                 .half_angle_radians = sun.half_angle_radians};
    }
    return CHANGE_LIGHT;
}

/* One at a time, as the shot may spread the work over threads itself. */
static bool pose_meshes(struct scene *scene, unsigned *changes, struct error *err) {
    scene->rest_version = 0;
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        struct instance *instance = &scene->instances[index];
        if (!instance->deformation)
            continue;
        if (!deformation_set_timing(instance, &scene->shot, &scene->timing, changes, err))
            return false;
        scene->rest_version += instance->deformation->rest_version;
    }
    return true;
}

static unsigned pose_instances(struct scene *scene, bool is_first) {
    unsigned changes = 0;
#pragma omp parallel for reduction(| : changes) if (scene->instance_count > 64)
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        struct instance *instance = &scene->instances[index];
        if (!is_first && !shot_object(&scene->shot, instance->object_index).changes)
            continue;
        struct object_pose pose =
            timing_pose_object(&scene->shot, instance->object_index, &scene->timing);
        changes |= instance_set_pose(instance, &pose, scene->origin);
    }
    return changes;
}

void scene_survey_materials(struct scene *scene) {
    scene->has_specular = scene->has_through = scene->has_glass = scene->has_absorption = false;
    scene->has_moving_glass = false;
    for (const struct instance *instance = scene->instances;
         instance < scene->instances + scene->instance_count; instance++)
        for (uint32_t index = 0; instance->is_visible && index < instance->mesh->material_count;
             index++) {
            const struct bsdf *bsdf = &instance->bsdfs[index];
            scene->has_specular |= bsdf->is_specular;
            scene->has_through |= bsdf->lets_through;
            scene->has_glass |= bsdf->glass > 0;
            scene->has_moving_glass |= instance->is_moving && bsdf_is_solid(bsdf);
            scene->has_absorption |= vec3_largest(bsdf->absorption) > 0;
        }
}

static bool survey_instances(struct scene *scene, struct error *err) {
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        const struct instance *instance = &scene->instances[index];
        struct shot_object object = shot_object(&scene->shot, instance->object_index);
        if (instance->is_visible &&
            !(vec3_length(instance->center) + instance->radius < FARTHEST_COORDINATE))
            return error_set(err, ERROR_INPUT, object.place,
                             "'%s' reaches more than %g units from where the camera starts",
                             object.name, (double)FARTHEST_COORDINATE);
    }
    scene_survey_materials(scene);
    scene->mirrors = mirrors_pose(&scene->planned_mirrors);
    return true;
}

static bool add_instance(struct scene *scene, uint32_t object_index) {
    struct shot_object object = shot_object(&scene->shot, object_index);
    struct instance *instance = &scene->instances[scene->instance_count++];
    *instance = (struct instance){.mesh = scene->shot.meshes[object.mesh_index],
                                  .object_index = object_index,
                                  .mesh_index = object.mesh_index,
                                  .is_changing = object.changes,
                                  .is_reshaped = object.changes & (CHANGE_SHAPE | CHANGE_MESH)};
    if (!(object.changes & CHANGES_OF_SHAPE))
        return instance_allocate_materials(instance);
    instance->deformation = array_create(1, sizeof *instance->deformation);
    return instance->deformation;
}

/* Maps can cut a surface out or tint its mirror, so there a change of colour may also turn rays. */
static bool turns_rays(const struct scene *scene, const struct instance *instance) {
    unsigned changes = shot_object(&scene->shot, instance->object_index).changes;
    bool is_recolored = changes & (CHANGE_COLOR | CHANGE_VERTEX_DATA);
    for (uint32_t index = 0; is_recolored && index < instance->mesh->material_count; index++)
        if (instance->bsdfs[index].variations && instance->bsdfs[index].is_specular)
            return true;
    return instance->is_reshaped || changes & (CHANGE_PLACEMENT | CHANGE_OPTICS);
}

static bool find_moving_instances(struct scene *scene) {
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        struct instance *instance = &scene->instances[index];
        instance->is_moving = turns_rays(scene, instance);
        if (!instance->is_moving)
            continue;
        scene->moving_instances[scene->moving_count++] = index;
        if (!scene->shot.has_shutter)
            continue;
        instance->sweep = array_create(SWEEP_STEP_COUNT + 1, sizeof *instance->sweep);
        if (!instance->sweep)
            return false;
    }
    return true;
}

/* Returns CHANGE_PLACEMENT if the sweeps differ from before. */
static unsigned pose_sweeps(struct scene *scene) {
    return scene->shot.has_shutter && sweep_update(scene) ? CHANGE_PLACEMENT : 0;
}

static bool add_objects(struct scene *scene) {

    scene->instances = array_create(scene->shot.object_count, sizeof *scene->instances);
    scene->moving_instances =
        array_create(scene->shot.object_count, sizeof *scene->moving_instances);
    scene->point_lights =
        array_create(scene->shot.object_count + 1 + MOST_SKY_SUNS, sizeof *scene->point_lights);
    if (!scene->instances || !scene->moving_instances || !scene->point_lights ||
        !sky_build(&scene->dome, scene->shot.sky_map))
        return false;
    for (uint32_t index = 0; index < scene->shot.object_count; index++) {
        scene->point_light_count += shot_object(&scene->shot, index).kind == OBJECT_POINT;
        if (shot_object(&scene->shot, index).kind == OBJECT_SURFACE &&
            !(scene->shot.is_cleared && scene->shot.is_cleared[index]) &&
            !add_instance(scene, index))
            return false;
    }
    scene->point_light_count += scene->dome.suns.count;
    vec3 sun = default_sun_direction;
    if (scene->shot.has_default_light)
        scene->point_lights[scene->point_light_count++] = (struct point_light){
            .position = scene->shot.is_seen_y_up ? vec3_make(sun.x, sun.z, -sun.y) : sun,
            .strength = default_sun,
            .is_sun = true,
            .half_angle_radians = DEFAULT_SUN_HALF_ANGLE_RADIANS};
    return true;
}

static float visible_span(const struct scene *scene) {
    vec3 lower = vec3_all(INFINITY), upper = vec3_all(-INFINITY);
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (scene->instances[index].is_visible) {
            lower = vec3_min(lower, scene->instances[index].lower);
            upper = vec3_max(upper, scene->instances[index].upper);
        }
    return lower.x <= upper.x ? vec3_distance(lower, upper) : 0;
}

/* What is settled once, from the first frame and the plan. False if memory runs out. */
static bool plan_scene(struct scene *scene) {
    if (!find_moving_instances(scene) || !clearance_apply(scene))
        return false;
    pose_instances(scene, true); /* again, with the meshes that they keep */
    scene->first_span = visible_span(scene);
    scene->planned_mirrors = mirrors_plan(scene);
    return true;
}

static bool fill_scene(struct scene *scene, struct error *err) {
    double start = scene->shot.frame_time(scene->shot.source, 1);
    if (!add_objects(scene))
        return error_out_of_memory(err);
    struct camera_pose camera = scene->shot.pose_camera(scene->shot.source, start);
    for (int axis = 0; axis < 3; axis++)
        scene->origin[axis] = camera.position[axis];
    scene->timing = timing_of_instant(start);
    unsigned changes = 0;
    if (!pose_meshes(scene, &changes, err))
        return false;
    pose_instances(scene, true);
    pose_point_lights(scene);
    pose_sky(scene);
    if (!plan_scene(scene))
        return error_out_of_memory(err);
    pose_sweeps(scene);
    if (!survey_instances(scene, err))
        return false;
    scene->tracer =
        tracer_create(scene->instances, scene->instance_count, scene->shot.mesh_count, err);
    return scene->tracer && (media_update(scene, CHANGE_PLACEMENT) || error_out_of_memory(err));
}

struct scene *scene_create(struct shot shot, struct error *err) {
    struct scene *scene = array_create(1, sizeof *scene);
    if (!scene) {
        error_out_of_memory(err);
        return NULL;
    }
    *scene = (struct scene){.shot = shot, .shape_version = 1, .light_version = 1};
    if (fill_scene(scene, err))
        return scene;
    scene_destroy(scene);
    return NULL;
}

void scene_destroy(struct scene *scene) {
    if (!scene)
        return;
    tracer_destroy(scene->tracer);
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        free(scene->instances[index].bsdfs);
        free(scene->instances[index].materials);
        free(scene->instances[index].sweep);
        deformation_destroy(scene->instances[index].deformation);
    }
    media_destroy(scene->media);
    clearance_destroy(scene->clearance);
    sky_clear(&scene->dome);
    free(scene->instances);
    free(scene->moving_instances);
    free(scene->point_lights);
    free(scene);
}

bool scene_set_timing(struct scene *scene, struct timing timing, struct error *err) {
    scene->timing = timing;
    unsigned changes = 0;
    if (!pose_meshes(scene, &changes, err))
        return false;
    changes |= pose_instances(scene, false) | pose_point_lights(scene) | pose_sky(scene);
    changes |= pose_sweeps(scene);
    if (!(vec3_length(scene_camera(scene, timing.time).map.translation) < FARTHEST_COORDINATE))
        return error_set(err, ERROR_INPUT, (struct place){scene->shot.path, 0},
                         "the camera goes more than %g units from where it starts",
                         (double)FARTHEST_COORDINATE);
    scene->light_version += changes != 0;
    if (changes & (CHANGE_PLACEMENT | CHANGE_OPTICS)) {
        scene->shape_version++;
        if (!survey_instances(scene, err) || !tracer_update(scene->tracer, err))
            return false;
    }
    return media_update(scene, changes) || error_out_of_memory(err);
}

bool scene_set_time(struct scene *scene, double time, struct error *err) {
    return scene_set_timing(scene, timing_of_instant(time), err);
}
