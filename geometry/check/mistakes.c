#include "geometry/check/mistakes.h"

#include <assert.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "geometry/import/model/model.h"
#include "geometry/scene/rays.h"

enum { FRAME_SAMPLE_COUNT = 9, RAY_COUNT = 4 * PACKET_SIZE, NEARLY_ALL = RAY_COUNT * 9 / 10 };

/* A wall is too near a lamp within this share of the lamp's width, and of the way to the camera. A
 * flat lamp sends nine tenths of its light into a wall that is a third as far as that. */
#define NEAR_BY_WIDTH 0.25f
#define NEAR_BY_VIEW 0.1f
#define NEAR_A_SPOT 0.01f
/* A lamp may lie in the plane of a ceiling, to within this share of its distance. */
#define FLATNESS 1e-4f
/* As a share of its width. Anything thicker may be a room, or have sides that are there to be seen.
 */
#define THICKEST_GROUND 0.1f

struct verdict {
    enum { UNUSED, SOUND, FACES_WALL, FACES_AWAY, SHUT_IN, HAS_SET, SEES_NOTHING, SEES_DARK } kind;
    uint32_t instance_index; /* the wall, or what it is shut in */
};

/* What a sheaf of rays from one lamp or camera met. */
struct survey {
    struct packet packet;
    const struct scene *scene;
    uint32_t ray_count, blocked_count, first_instance, first_instance_count;
};

static bool lets_light_by(const struct bsdf *bsdf) {
    return bsdf->lets_through || bsdf->glass > 0 || bsdf->translucent > 0;
}

static void add_ray(struct survey *survey, vec3 origin, vec3 direction, float reach) {
    struct packet *packet = &survey->packet;
    if (survey->ray_count % PACKET_SIZE == 0)
        packet_clear(packet);
    packet_set_ray(packet, (int)(survey->ray_count++ % PACKET_SIZE), origin, direction, reach);
    if (survey->ray_count % PACKET_SIZE != 0)
        return;
    packet_set_unseen(packet, HIDDEN_FROM_CAMERA | HIDDEN_FROM_SHADOW); /* those are meant */
    rays_intersect(survey->scene, packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        if (packet->instance[lane] == NO_INSTANCE)
            continue;
        const struct bsdf *bsdf = instance_bsdf(&survey->scene->instances[packet->instance[lane]],
                                                packet->triangle[lane]);
        if (lets_light_by(bsdf) ||
            vec3_largest(bsdf_emission(bsdf, packet_hits_back(packet, lane))) > 0)
            continue;
        if (survey->blocked_count++ == 0)
            survey->first_instance = packet->instance[lane];
        survey->first_instance_count += packet->instance[lane] == survey->first_instance;
    }
}

/* About +Z, at a cosine from `least_cosine` to 1. */
static vec3 direction_at(float share, float turns, float least_cosine) {
    float cosine = 1 - share * (1 - least_cosine), sine = sqrtf(float_max(1 - cosine * cosine, 0));
    return vec3_make(sine * cosf(2 * PI_F * turns), sine * sinf(2 * PI_F * turns), cosine);
}

static struct survey survey_cone(const struct scene *scene, vec3 origin, vec3 axis,
                                 float least_cosine, float reach) {
    struct survey survey = {.scene = scene};
    struct affine frame = affine_about(origin, axis);
    for (uint32_t index = 0; index < RAY_COUNT; index++) {
        struct square_point point = sample_lattice(index, RAY_COUNT, 1U << 31);
        add_ray(&survey, origin,
                affine_direction(&frame, direction_at(point.u, point.v, least_cosine)), reach);
    }
    return survey;
}

/* The one opaque instance that lies all about the point, or NULL. */
static const struct instance *find_enclosure(const struct scene *scene, vec3 point) {
    assert(scene->instances);
    struct survey survey = survey_cone(scene, point, vec3_make(0, 0, 1), -1, RAY_FOREVER);
    return survey.first_instance_count == RAY_COUNT ? &scene->instances[survey.first_instance]
                                                    : NULL;
}

static bool box_holds(const struct instance *instance, vec3 point, float margin) {
    return vec3_distance(point, vec3_min(vec3_max(point, instance->lower), instance->upper)) <=
           margin;
}

/* Whether the instance reaches beyond the plane through `point`. */
static bool reaches_beyond(const struct instance *instance, vec3 point, vec3 normal) {
    vec3 half = vec3_scale(vec3_subtract(instance->mesh->upper, instance->mesh->lower), 0.5f);
    vec3 offset = vec3_subtract(instance->center, point);
    float height = vec3_dot(offset, normal) +
                   vec3_dot(vec3_abs(affine_transposed(&instance->to_scene, normal)), half);
    return instance->is_visible && height > FLATNESS * (vec3_length(offset) + instance->radius);
}

static bool is_lamp(const struct bsdf *bsdf) {
    return !bsdf->only_shows && !bsdf->is_unlit && vec3_largest(bsdf->emission) > 0;
}

/* The triangle's area along its front's normal, or zero if it lights nothing. */
static vec3 lit_area(const struct instance *instance, uint32_t triangle, vec3 corners[3]) {
    if (!is_lamp(instance_bsdf(instance, triangle)))
        return vec3_all(0);
    instance_triangle_corners(instance, triangle, corners);
    return vec3_scale(
        vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0])),
        instance->is_mirrored ? -0.5f : 0.5f);
}

static bool holds_lamp(const struct instance *instance) {
    for (uint32_t index = 0; instance->is_visible && index < instance->mesh->material_count;
         index++)
        if (is_lamp(&instance->bsdfs[index]))
            return true;
    return false;
}

static struct survey survey_lamp(const struct scene *scene, const struct instance *instance,
                                 double whole_area, float reach) {
    struct survey survey = {.scene = scene};
    double passed = 0;
    for (uint32_t triangle = 0; triangle < instance->mesh->triangle_count; triangle++) {
        vec3 corners[3] = {0}, area = lit_area(instance, triangle, corners),
             normal = vec3_normalize(area);
        for (passed += vec3_length(area);
             (survey.ray_count + 0.5) * whole_area < passed * RAY_COUNT;) {
            vec3 point =
                vec3_add(corners[0], sample_triangle(vec3_subtract(corners[1], corners[0]),
                                                     vec3_subtract(corners[2], corners[0]),
                                                     sample_sobol(survey.ray_count, 1U << 25)));
            struct affine frame =
                affine_about(vec3_add_scaled(point, normal,
                                             instance_ray_offset(instance, corners, point, normal)),
                             normal);
            struct square_point way = sample_lattice(survey.ray_count, RAY_COUNT, 1U << 31);
            add_ray(&survey, frame.translation,
                    affine_direction(&frame,
                                     direction_at(1 - sqrtf(way.v), way.u * RAY_COUNT * 0.382f, 0)),
                    reach);
        }
    }
    return survey;
}

/* A screen that faces the camera is there to be seen. */
static bool faces_away(const struct scene *scene, vec3 point, vec3 normal, vec3 eye) {
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (reaches_beyond(&scene->instances[index], point, normal))
            return false;
    return scene->instance_count > 0 && vec3_dot(vec3_subtract(eye, point), normal) <= 0;
}

static struct verdict judge_lamp(const struct scene *scene, const struct instance *instance,
                                 vec3 eye) {
    double whole_area = 0;
    vec3 facing = vec3_all(0), corners[3] = {0};
    for (uint32_t triangle = 0; triangle < instance->mesh->triangle_count; triangle++) {
        vec3 area = lit_area(instance, triangle, corners);
        whole_area += vec3_length(area);
        facing = vec3_add(facing, area);
    }
    if (!(whole_area > 0))
        return (struct verdict){UNUSED, 0};
    float reach = float_min(NEAR_BY_WIDTH * (float)sqrt(whole_area),
                            NEAR_BY_VIEW * vec3_distance(eye, corners[0]));
    struct survey survey = survey_lamp(scene, instance, whole_area, reach);
    if (survey.blocked_count >= NEARLY_ALL)
        return (struct verdict){FACES_WALL, survey.first_instance};
    bool is_flat = scene->instance_count > 1 && vec3_length(facing) > (1 - FLATNESS) * whole_area;
    return (struct verdict){
        is_flat && faces_away(scene, corners[0], vec3_normalize(facing), eye) ? FACES_AWAY : SOUND,
        0};
}

static bool is_opaque(const struct instance *instance) {
    for (uint32_t index = 0; index < instance->mesh->material_count; index++)
        if (lets_light_by(&instance->bsdfs[index]))
            return false;
    return true;
}

/* Whether it is a level sheet or slab, with the eye and all else above it and nothing beside it. */
static bool is_ground(const struct scene *scene, const struct instance *instance, vec3 eye) {
    vec3 size = vec3_subtract(instance->upper, instance->lower);
    if (!instance->is_visible || eye.z <= instance->upper.z ||
        size.z > THICKEST_GROUND * float_min(size.x, size.y) || !is_opaque(instance))
        return false;
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        const struct instance *other = &scene->instances[index];
        vec3 foot = vec3_make(other->center.x, other->center.y, instance->center.z);
        if (other->is_visible && (other->upper.z < instance->upper.z ||
                                  !box_holds(instance, foot, FLATNESS * instance->radius)))
            return false;
    }
    return true;
}

static struct verdict judge_sun(const struct scene *scene, vec3 direction, vec3 eye) {
    uint32_t widest = 0;
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (scene->instances[index].is_visible &&
            scene->instances[index].radius > scene->instances[widest].radius)
            widest = index;
    bool has_set = direction.z < 0 && scene->instance_count > 0 &&
                   is_ground(scene, &scene->instances[widest], eye);
    return (struct verdict){has_set ? HAS_SET : SOUND, widest};
}

static struct verdict judge_point(const struct scene *scene, const struct point_light *light,
                                  vec3 eye) {
    if (vec3_largest(light->strength) <= 0 || light->beam.limit <= 0)
        return (struct verdict){UNUSED, 0};
    if (light->is_sun)
        return judge_sun(scene, light->position, eye);
    const struct instance *enclosure = find_enclosure(scene, light->position);
    if (enclosure && !box_holds(enclosure, eye, 0))
        return (struct verdict){SHUT_IN, (uint32_t)(enclosure - scene->instances)};
    if (vec3_length(light->beam.axis) == 0)
        return (struct verdict){SOUND, 0};
    struct survey survey =
        survey_cone(scene, light->position, light->beam.axis, cosf(light->beam.outer_radians),
                    NEAR_A_SPOT * vec3_distance(eye, light->position));
    if (survey.blocked_count >= NEARLY_ALL)
        return (struct verdict){FACES_WALL, survey.first_instance};
    return (struct verdict){
        light->beam.outer_radians <= PI_F / 2 &&
                faces_away(scene, light->position, light->beam.axis, light->position)
            ? FACES_AWAY
            : SOUND,
        0};
}

static bool has_light_within(const struct scene *scene, const struct instance *enclosure) {
    for (uint32_t index = 0; index < scene->point_light_count; index++)
        if (!scene->point_lights[index].is_sun &&
            box_holds(enclosure, scene->point_lights[index].position, 0))
            return true;
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (holds_lamp(&scene->instances[index]) &&
            box_holds(enclosure, scene->instances[index].center, scene->instances[index].radius))
            return true;
    /* A mesh of a room may have windows that so few rays miss. */
    return enclosure->mesh->material_count > 1;
}

/* Whether the camera is outside one face of the instance's own box, and sees only away from it. */
static bool looks_away(const struct instance *instance, const struct affine *camera, float aspect) {
    vec3 eye = affine_point(&instance->to_local, camera->translation),
         ahead = affine_direction(&instance->to_local, camera->column[2]);
    vec3 spread =
        vec3_add_scaled(vec3_abs(affine_direction(&instance->to_local, camera->column[1])),
                        vec3_abs(affine_direction(&instance->to_local, camera->column[0])), aspect);
    for (int axis = 0; axis < 3; axis++)
        if ((eye.axis[axis] > instance->mesh->upper.axis[axis] &&
             ahead.axis[axis] >= spread.axis[axis]) ||
            (eye.axis[axis] < instance->mesh->lower.axis[axis] &&
             -ahead.axis[axis] >= spread.axis[axis]))
            return true;
    return false;
}

static bool may_be_in_view(const struct instance *instance, const struct view *view, float aspect) {
    const struct affine *camera = &view->map;
    vec3 ahead = camera->column[2];
    for (int side = 0; side < 4; side++) {
        vec3 edge = vec3_scale(camera->column[side / 2],
                               (side < 2 ? aspect : 1) * (side % 2 ? -1.0f : 1.0f));
        vec3 inward = vec3_normalize(vec3_add_scaled(vec3_negate(edge), ahead,
                                                     view->is_parallel ? 0 : vec3_dot(edge, edge)));
        if (!reaches_beyond(instance, vec3_add_scaled(camera->translation, edge, view->is_parallel),
                            inward))
            return false;
    }
    return reaches_beyond(instance, camera->translation, ahead) &&
           (view->is_parallel || !looks_away(instance, camera, aspect));
}

static struct verdict judge_camera(const struct scene *scene, const struct view *camera) {
    const struct instance *enclosure = find_enclosure(scene, camera->map.translation);
    if (enclosure && !has_light_within(scene, enclosure))
        return (struct verdict){SEES_DARK, (uint32_t)(enclosure - scene->instances)};
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (may_be_in_view(&scene->instances[index], camera,
                           (float)scene->shot.width / (float)scene->shot.height))
            return (struct verdict){SOUND, 0};
    return (struct verdict){
        scene->instance_count == 0 && scene->shot.sky_map ? SOUND : SEES_NOTHING, 0};
}

static void update(struct verdict *verdict, struct verdict latest) {
    if (verdict->kind == UNUSED || latest.kind == SOUND)
        *verdict = latest;
}

/* The last verdict is that of a bookmark's view. */
static void judge_frame(const struct movie *movie, const struct scene *scene, double time,
                        struct verdict *verdicts) {
    const char *camera_name = movie_pose_camera(movie, time).name;
    struct view camera = scene_camera(scene, time);
    const struct point_light *light = scene->point_lights;
    for (uint32_t index = 0; index <= movie->object_count; index++) {
        const struct movie_object *object =
            index < movie->object_count ? &movie->objects[index] : &movie->view;
        if (object->name == camera_name)
            update(&verdicts[index], judge_camera(scene, &camera));
        if (object->kind == OBJECT_POINT && verdicts[index].kind != SOUND)
            update(&verdicts[index], judge_point(scene, light, camera.map.translation));
        light += object->kind == OBJECT_POINT;
    }
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        const struct instance *instance = &scene->instances[index];
        if (verdicts[instance->object_index].kind != SOUND && holds_lamp(instance))
            update(&verdicts[instance->object_index],
                   judge_lamp(scene, instance, camera.map.translation));
    }
}

static void warn(const struct scene *scene, const struct movie_object *object,
                 struct verdict verdict, struct messages *messages) {
    struct place place = {object->file, object->line};
    const char *name = object->name,
               *other = scene->instance_count
                            ? shot_object(&scene->shot,
                                          scene->instances[verdict.instance_index].object_index)
                                  .name
                            : "";
    const char *advice = object->part && object->part->kind == PART_LAMP
                             ? "turn it in its file, or write 'lamps off'"
                         : object->kind == OBJECT_POINT
                             ? "a spot shines along its +Z, which 'lookat' turns"
                             : "a surface shines from its front only, which for a quad is +Z, and "
                               "'lookat' turns that";
    if (verdict.kind == FACES_WALL)
        messages_add(messages, MESSAGE_WARNING, place,
                     "the lamp '%s' faces into '%s', which stops its light; %s", name, other,
                     advice);
    else if (verdict.kind == FACES_AWAY)
        messages_add(messages, MESSAGE_WARNING, place,
                     "the lamp '%s' faces away from everything; %s", name, advice);
    else if (verdict.kind == SHUT_IN)
        messages_add(messages, MESSAGE_WARNING, place,
                     "the lamp '%s' is shut inside '%s', which stops its light", name, other);
    else if (verdict.kind == HAS_SET)
        messages_add(messages, MESSAGE_WARNING, place,
                     "the sun '%s' shines from under '%s', which stops its light; 'at' is the "
                     "direction toward the sun",
                     name, other);
    else if (verdict.kind == SEES_DARK)
        messages_add(messages, MESSAGE_WARNING, place,
                     "the camera '%s' sees nothing: it is inside '%s', where there is no light",
                     name, other);
    else if (verdict.kind == SEES_NOTHING)
        messages_add(messages, MESSAGE_WARNING, place,
                     "the camera '%s' sees nothing: no object is in its view", name);
}

bool mistakes_find(const struct movie *movie, struct messages *messages, struct error *err) {
    struct verdict *verdicts = array_create((size_t)movie->object_count + 1, sizeof *verdicts);
    if (!verdicts)
        return error_out_of_memory(err);
    struct scene *scene = scene_create(movie_shot(movie), err);
    bool is_done = scene;
    uint32_t count =
        movie->frame_count < FRAME_SAMPLE_COUNT ? movie->frame_count : FRAME_SAMPLE_COUNT;
    for (uint32_t index = 0; is_done && index < count; index++) {
        double time =
            movie_frame_time(movie, index ? 1 + (movie->frame_count - 1) * index / (count - 1) : 1);
        is_done = scene_set_time(scene, time, err);
        if (is_done)
            judge_frame(movie, scene, time, verdicts);
    }
    for (uint32_t index = 0; is_done && index <= movie->object_count; index++)
        warn(scene, index < movie->object_count ? &movie->objects[index] : &movie->view,
             verdicts[index], messages);
    scene_destroy(scene);
    free(verdicts);
    return is_done;
}
