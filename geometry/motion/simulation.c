#include "geometry/motion/simulation.h"

#include <stdlib.h>

#include "geometry/material/texture_store.h"
#include "geometry/mesh/smooth.h"
#include "geometry/motion/timeline.h"

enum { MOST_RADIUS_SAMPLES = 1000 };

void simulation_destroy(struct simulation *simulation) {
    if (!simulation)
        return;
    if (simulation->owns_sequence)
        sequence_destroy(simulation->sequence);
    texture_store_destroy(simulation->textures);
    free(simulation);
}

static struct moment own_moment(const struct movie *movie, const struct movie_object *object,
                                double time) {
    return clock_moment(object->motion->clock, timeline_moment(movie, time));
}

static double number_at_time(const struct movie *movie, const struct movie_object *object,
                             enum attribute attribute, double time) {
    double value = 0;
    motion_evaluate(object->motion, attribute, own_moment(movie, object, time), &value);
    return value;
}

static struct sequence_moment locate(const struct movie *movie, const struct movie_object *object,
                                     double time) {
    const struct sequence *sequence = object->simulation->sequence;
    double own_time = own_moment(movie, object, time).time;
    if (sequence->listing.has_times && !motion_has(object->motion, ATTRIBUTE_RATE))
        return sequence_at_time(sequence, own_time);
    return sequence_at_position(sequence,
                                own_time * number_at_time(movie, object, ATTRIBUTE_RATE, time));
}

struct interval simulation_range(const struct movie *movie, const struct movie_object *object,
                                 double time) {
    struct interval whole = object->simulation->sequence->fields.range;
    if (!motion_has(object->motion, ATTRIBUTE_RANGE))
        return whole.low <= whole.high ? whole : (struct interval){0, 1};
    double ends[ATTRIBUTE_MAX_WIDTH];
    motion_evaluate(object->motion, ATTRIBUTE_RANGE, own_moment(movie, object, time), ends);
    return (struct interval){ends[0], ends[1]};
}

struct interval simulation_bounds(const struct movie_object *object, int axis) {
    double radius = object->simulation->rest_radius;
    return interval_add(object->simulation->sequence->bounds[axis],
                        (struct interval){-radius, radius});
}

static bool smooth(const struct movie_object *object, struct mesh *mesh, struct error *err) {
    return object->motion->crease_degrees < 0 ||
           mesh_smooth_in_place(mesh, object->motion->crease_degrees, err);
}

static struct mesh *make_mesh(const struct movie *movie, const struct movie_object *object,
                              uint32_t step, struct error *err) {
    const struct simulation *simulation = object->simulation;
    bool is_shaded = simulation->sequence->options.field;
    struct interval range = simulation_range(movie, object, movie->start_time);
    struct sketch_blend style = {.radius = simulation->rest_radius,
                                 .range = is_shaded ? &range : NULL};
    struct mesh *mesh = sequence_make_mesh(simulation->sequence, step, style, err);
    if (mesh && smooth(object, mesh, err)) {
        mesh->colormap = is_shaded ? &simulation->colormap : NULL;
        return mesh;
    }
    mesh_destroy(mesh);
    return NULL;
}

/* Over all time, since `inspect` may ask about any. */
static unsigned find_changes(const struct movie_object *object) {
    const struct period always = {{-MOTION_MAX_VALUE, 0}, {MOTION_MAX_VALUE, 0}};
    const struct sequence *sequence = object->simulation->sequence;
    bool changes_range =
        sequence->options.field && motion_varies(object->motion, ATTRIBUTE_RANGE, always);
    bool changes_radius = motion_varies(object->motion, ATTRIBUTE_RADIUS, always);
    return (sequence->changes_mesh ? CHANGE_MESH : 0u) |
           (sequence->changes_shape || changes_radius ? CHANGE_SHAPE : 0u) |
           (sequence->changes_vertex_data || changes_range ? CHANGE_VERTEX_DATA : 0u);
}

bool simulation_settle(struct movie *movie, struct movie_object *object, struct error *err) {
    struct simulation *simulation = object->simulation;
    object->changes |= find_changes(object);
    uint32_t stride = movie->frame_count / MOST_RADIUS_SAMPLES + 1;
    simulation->rest_radius = number_at_time(movie, object, ATTRIBUTE_RADIUS, movie->end_time);
    for (uint32_t frame = 1; frame <= movie->frame_count; frame += stride)
        simulation->rest_radius =
            fmax(simulation->rest_radius,
                 number_at_time(movie, object, ATTRIBUTE_RADIUS, movie_frame_time(movie, frame)));
    struct mesh *mesh = make_mesh(movie, object, simulation->own_step, err);
    if (!mesh)
        return false;
    simulation->textures = mesh->textures;
    mesh->textures = NULL;
    mesh_destroy(movie->meshes[object->mesh_index]);
    movie->meshes[object->mesh_index] = mesh;
    return true;
}

uint32_t simulation_rest_number(const struct movie *movie, const struct movie_object *object,
                                double time) {
    uint32_t step = locate(movie, object, time).rest_step;
    if (step == SEQUENCE_NO_STEP)
        return REST_MESH_NONE;
    return step == object->simulation->own_step ? REST_MESH_OWN : step + 1;
}

struct mesh *simulation_make_rest_mesh(const struct movie *movie, const struct movie_object *object,
                                       uint32_t number, struct error *err) {
    return make_mesh(movie, object, number - 1, err);
}

bool simulation_pose(const struct movie *movie, const struct movie_object *object, double time,
                     struct mesh *posed, struct error *err) {
    const struct sequence *sequence = object->simulation->sequence;
    struct interval range = simulation_range(movie, object, time);
    struct sketch_blend style = {.radius = number_at_time(movie, object, ATTRIBUTE_RADIUS, time),
                                 .range = sequence->options.field ? &range : NULL};
    bool poses_shape = object->changes & CHANGE_SHAPE;
    return sequence_pose(sequence, locate(movie, object, time), style, poses_shape,
                         object->changes & CHANGE_VERTEX_DATA, posed, err) &&
           (!poses_shape || smooth(object, posed, err));
}
