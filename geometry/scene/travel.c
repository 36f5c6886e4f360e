#include "geometry/scene/travel.h"

/* In pixels: the mean gap between a curve and its chords that cannot be seen in a blur. */
#define HIDDEN_BEND 0.25f
/* Where in a step the gap is measured. No whole number of turns is in step with this. */
#define GOLDEN_SHARE 0.381966f

/* Four corners of a box fix its pose. */
enum { MARK_COUNT = 4, FLICKER_INSTANTS = 256 };

struct marks {
    vec3 points[MARK_COUNT];
};

/* An instance, a point, or else the camera. */
struct traveller {
    const struct travel_query *query;
    const struct instance *instance;
    uint32_t object_index;
    bool is_camera;
};

static struct object_pose pose_at(const struct traveller *traveller, double share) {
    const struct shot *shot = &traveller->query->scene->shot;
    return shot->pose_object(shot->source, traveller->object_index,
                             timing_within(traveller->query->shutter, share));
}

/* The camera is marked by the corners of its view. */
static struct marks mark_camera(const struct travel_query *query, double share) {
    struct view camera = scene_camera(query->scene, timing_within(query->shutter, share));
    struct marks marks;
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        float x = mark & 1 ? 1 : -1, y = mark & 2 ? 1 : -1;
        marks.points[mark] = vec3_add_scaled(view_origin(&camera, x, y),
                                             view_direction(&camera, x, y), query->reach);
    }
    return marks;
}

static struct marks mark_instance(const struct traveller *traveller,
                                  const struct object_pose *pose) {
    const struct mesh *mesh = traveller->instance->mesh;
    struct instance then = {.mesh = mesh};
    instance_place(&then, pose, traveller->query->scene->origin);
    struct marks marks;
    for (int mark = 0; mark < MARK_COUNT; mark++)
        marks.points[mark] = affine_point(
            &then.to_scene, vec3_corner(mesh->lower, mesh->upper, mark < 3 ? 1 << mark : 7));
    return marks;
}

static struct marks mark_at(const struct traveller *traveller, double share) {
    if (traveller->is_camera)
        return mark_camera(traveller->query, share);
    struct object_pose pose = pose_at(traveller, share);
    if (traveller->instance)
        return mark_instance(traveller, &pose);
    double place[3];
    transform_point(&pose.to_world, (double[3]){0}, place);
    vec3 point = pose.at_infinity
                     ? vec3_scale(vec3_normalize(
                                      vec3_make((float)place[0], (float)place[1], (float)place[2])),
                                  traveller->query->reach)
                     : scene_from_world(traveller->query->scene, place);
    return (struct marks){{point, point, point, point}};
}

/* From these marks to those that lie a share of the way between two others. */
static float gap_to(const struct marks *marks, const struct marks *from, const struct marks *to,
                    float share) {
    float gap = 0;
    for (int mark = 0; mark < MARK_COUNT; mark++)
        gap = float_max(vec3_distance(marks->points[mark],
                                      vec3_blend(from->points[mark], to->points[mark], share)),
                        gap);
    return gap;
}

/* Goes over the way in the steps of `travel->sweep_count` sweeps. Returns the mean bend. */
static float follow(const struct traveller *traveller, float pixel_width, struct travel *travel) {
    uint32_t count = travel->sweep_count * SWEEP_STEP_COUNT;
    struct marks first = mark_at(traveller, 0), from = first;
    float bend = 0, length = 0;
    for (uint32_t step = 0; step < count; step++) {
        struct marks between = mark_at(traveller, (double)((float)step + GOLDEN_SHARE) / count),
                     to = mark_at(traveller, (step + 1.0) / count);
        bend += gap_to(&between, &from, &to, GOLDEN_SHARE);
        length += gap_to(&between, &from, &from, 0) + gap_to(&between, &to, &to, 0);
        travel->distance = float_max(travel->distance, gap_to(&between, &first, &first, 0));
        from = to;
    }
    travel->pixels = length / pixel_width;
    return bend / ((float)count * pixel_width);
}

static struct travel measure_way(const struct traveller *traveller, float distance_from_camera) {
    struct travel travel = {.sweep_count = 1};
    float pixel_width = pixel_cone_width(traveller->query->cone, distance_from_camera) + 1e-30f;
    while (follow(traveller, pixel_width, &travel) > HIDDEN_BEND &&
           travel.sweep_count < traveller->query->most_sweep_count)
        travel.sweep_count *= 2;
    return travel;
}

static float strength_of(const struct object_pose *pose) {
    return pose->visible ? float_max(vec3_mean(pose->look.light), 0) : 0;
}

static void measure_light(const struct traveller *traveller, uint32_t count,
                          struct travel *travel) {
    struct object_pose before = pose_at(traveller, 0);
    float change = 0, sum = 0, turn = 0;
    for (uint32_t index = 0; index < count; index++) {
        struct object_pose pose = pose_at(traveller, (index + 1.0) / count);
        struct posed_beam beam = beam_from_pose(&pose), last = beam_from_pose(&before);
        travel->comes_or_goes |= pose.visible != before.visible;
        change += fabsf(strength_of(&pose) - strength_of(&before));
        sum += strength_of(&pose) + strength_of(&before);
        if (strength_of(&pose) > 0)
            turn += (float_max(vec3_distance(beam.axis, last.axis),
                               vec3_distance(beam.sides[0], last.sides[0])) +
                     fabsf(beam.outer_radians - last.outer_radians) +
                     travel->distance / (traveller->query->reach * (float)count)) /
                    (2 * beam.outer_radians + 1e-6f);
        before = pose;
    }
    travel->flicker = sum > 0 ? 2 * (float)count * change / sum : 0;
    travel->strength = sum / (2 * (float)count);
    travel->beam_widths = turn;
}

struct travel travel_of_object(const struct travel_query *query, uint32_t object_index,
                               const struct instance *instance) {
    const struct scene *scene = query->scene;
    struct traveller traveller = {query, instance, object_index, false};
    vec3 eye = scene_camera(scene, scene->timing.time).map.translation;
    struct travel travel = measure_way(
        &traveller, instance ? float_max(vec3_distance(instance->center, eye), instance->radius)
                             : query->reach);
    struct object_pose pose = pose_at(&traveller, 0.5);
    measure_light(&traveller,
                  timing_may_fade(&scene->shot, object_index, &pose.look) ? FLICKER_INSTANTS
                                                                          : SWEEP_STEP_COUNT,
                  &travel);
    return travel;
}

struct travel travel_of_camera(const struct travel_query *query) {
    return measure_way(&(struct traveller){.query = query, .is_camera = true}, query->reach);
}
