#include "geometry/scene/scene.h"

#include <stdlib.h>

#include "geometry/base/array.h"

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

struct affine scene_camera(const struct scene *scene, double time) {
    struct camera_pose pose = movie_pose_camera(scene->movie, time);
    float half_height = (float)tan(pose.lens_degrees * PI / 360);
    vec3 ahead = vec3_from_doubles(pose.direction), up = vec3_from_doubles(pose.up);
    return (struct affine){
        {vec3_scale(vec3_cross(ahead, up), half_height), vec3_scale(up, half_height), ahead},
        scene_from_world(scene, pose.position)};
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
        .half_angle_radians = pose->at_infinity ? (float)(pose->sun_width_degrees * PI / 360) : 0};
}

static unsigned pose_point_lights(struct scene *scene, double time) {
    unsigned changes = 0;
    struct point_light *light = scene->point_lights;
    for (uint32_t index = 0; index < scene->movie->object_count; index++) {
        if (scene->movie->objects[index].kind != OBJECT_POINT)
            continue;
        struct object_pose pose = movie_pose_object(scene->movie, index, time);
        struct point_light posed = pose_point_light(scene, &pose);
        bool same_place = vec3_equal(posed.position, light->position) &&
                          posed.is_sun == light->is_sun &&
                          posed.half_angle_radians == light->half_angle_radians;
        if (!vec3_equal(posed.strength, light->strength) ||
            (!same_place && vec3_largest(posed.strength) > 0))
            changes = CHANGE_LIGHT;
        *light++ = posed;
    }
    return changes;
}

static unsigned pose_bodies(struct scene *scene, double time, bool is_first) {
    unsigned changes = 0;
#pragma omp parallel for reduction(| : changes) if (scene->body_count > 64)
    for (uint32_t index = 0; index < scene->body_count; index++) {
        struct body *body = &scene->bodies[index];
        if (!is_first && !scene->movie->objects[body->object_index].changes)
            continue;
        struct object_pose pose = movie_pose_object(scene->movie, body->object_index, time);
        changes |= body_set_pose(body, &pose, scene->origin);
    }
    return changes;
}

static bool survey_bodies(struct scene *scene, struct error *err) {
    scene->has_specular = scene->has_through = scene->has_rough = false;
    for (uint32_t index = 0; index < scene->body_count; index++) {
        const struct body *body = &scene->bodies[index];
        if (!body->is_visible)
            continue;
        const struct movie_object *object = &scene->movie->objects[body->object_index];
        if (!(vec3_length(body->center) + body->radius < FARTHEST_COORDINATE))
            return error_set(err, ERROR_INPUT, (struct place){scene->movie->path, object->line},
                             "'%s' reaches more than %g units from where the camera starts",
                             object->name, (double)FARTHEST_COORDINATE);
        for (uint32_t material = 0; material < body->mesh->material_count; material++) {
            scene->has_specular |= body->finishes[material].is_specular;
            scene->has_rough |=
                body->finishes[material].is_specular && body->finishes[material].roughness > 0;
            scene->has_through |=
                body->finishes[material].through > 0 || body->finishes[material].is_pane;
        }
    }
    scene->mirrors = mirrors_find(scene->bodies, scene->body_count);
    return true;
}

static bool add_body(struct scene *scene, uint32_t object_index) {
    const struct movie_object *object = &scene->movie->objects[object_index];
    const struct mesh *mesh = scene->movie->meshes[object->mesh_index];
    struct body body = {.mesh = mesh,
                        .object_index = object_index,
                        .mesh_index = object->mesh_index,
                        .is_moving = object->changes & (CHANGE_PLACEMENT | CHANGE_OPTICS),
                        .finishes = array_create(mesh->material_count, sizeof(struct finish))};
    if (body.is_moving)
        scene->moving_bodies[scene->moving_count++] = scene->body_count;
    scene->bodies[scene->body_count++] = body;
    return body.finishes;
}

static bool add_objects(struct scene *scene) {
    const struct movie *movie = scene->movie;
    scene->bodies = array_create(movie->object_count, sizeof *scene->bodies);
    scene->moving_bodies = array_create(movie->object_count, sizeof *scene->moving_bodies);
    scene->point_lights = array_create(movie->object_count + 1, sizeof *scene->point_lights);
    if (!scene->bodies || !scene->moving_bodies || !scene->point_lights)
        return false;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        scene->point_light_count += movie->objects[index].kind == OBJECT_POINT;
        if (movie->objects[index].kind == OBJECT_SURFACE && !add_body(scene, index))
            return false;
    }
    scene->sky = movie->has_default_light ? default_sky : movie->sky;
    if (movie->has_default_light)
        scene->point_lights[scene->point_light_count++] = (struct point_light){
            default_sun_direction, default_sun, true, DEFAULT_SUN_HALF_ANGLE_RADIANS};
    return true;
}

static bool fill_scene(struct scene *scene, struct error *err) {
    const struct movie *movie = scene->movie;
    if (!add_objects(scene))
        return error_out_of_memory(err);
    struct camera_pose camera = movie_pose_camera(movie, movie->start_time);
    for (int axis = 0; axis < 3; axis++)
        scene->origin[axis] = camera.position[axis];
    pose_bodies(scene, movie->start_time, true);
    pose_point_lights(scene, movie->start_time);
    if (!survey_bodies(scene, err))
        return false;
    scene->tracer = tracer_create(scene->bodies, scene->body_count, movie->mesh_count, err);
    return scene->tracer;
}

struct scene *scene_create(const struct movie *movie, struct error *err) {
    struct scene *scene = array_create(1, sizeof *scene);
    if (!scene) {
        error_out_of_memory(err);
        return NULL;
    }
    *scene = (struct scene){.movie = movie, .shape_version = 1, .light_version = 1};
    if (fill_scene(scene, err))
        return scene;
    scene_destroy(scene);
    return NULL;
}

void scene_destroy(struct scene *scene) {
    if (!scene)
        return;
    tracer_destroy(scene->tracer);
    for (uint32_t index = 0; index < scene->body_count; index++)
        free(scene->bodies[index].finishes);
    free(scene->bodies);
    free(scene->moving_bodies);
    free(scene->point_lights);
    free(scene);
}

bool scene_set_time(struct scene *scene, double time, struct error *err) {
    unsigned changes = pose_bodies(scene, time, false) | pose_point_lights(scene, time);
    if (!(vec3_length(scene_camera(scene, time).translation) < FARTHEST_COORDINATE))
        return error_set(err, ERROR_INPUT, (struct place){scene->movie->path, 0},
                         "the camera goes more than %g units from where it starts",
                         (double)FARTHEST_COORDINATE);
    scene->light_version += changes != 0;
    if (!(changes & (CHANGE_PLACEMENT | CHANGE_OPTICS)))
        return true;
    scene->shape_version++;
    return survey_bodies(scene, err) && tracer_update(scene->tracer, err);
}
