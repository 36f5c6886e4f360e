#include "geometry/motion/segments.h"

#include <assert.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/rotation.h"
#include "geometry/motion/timeline.h"

enum { PART_TURN = ATTRIBUTE_MAIN_PARTS, PART_AXIS, MAIN_PARTS = 7, AXIS_PARTS = 7 << PART_AXIS };

/* Unit axes that agree this well are one, whatever rounding their lengths left. */
#define SAME_AXIS (1 - 1e-12)

/* Where an action takes each part that it drives. */
struct journey {
    struct sample from[ATTRIBUTE_PART_COUNT], to[ATTRIBUTE_PART_COUNT];
    unsigned parts;
};

static struct channel *open_part(struct object_motion *motion, enum attribute attribute, int part) {
    struct attribute_part where = attribute_part(attribute, part);
    return motion_open_channel(motion, where.attribute, where.component);
}

bool segments_announce(struct object_motion *motion, enum attribute attribute) {
    for (int part = 0; part < attribute_part_count(attribute); part++) {
        struct channel *channel = open_part(motion, attribute, part);
        if (!channel)
            return false;
        channel->is_driven = true;
    }
    return true;
}

/* Hides those that start no sooner. */
static bool lay(struct segments *segments, struct segment segment) {
    assert(segments->items || !segments->count);
    while (segments->count > 0 && segments->items[segments->count - 1].start >= segment.start)
        segments->count--;
    if (!ARRAY_RESERVE(segments->items, segments->capacity, segments->count + 1))
        return false;
    segments->items[segments->count++] = segment;
    return true;
}

bool segments_lay_interpolation(struct object_motion *motion, enum attribute attribute,
                                const struct interpolation *interpolation, double start) {
    int count =
        attribute == ATTRIBUTE_ANGLE ? ATTRIBUTE_PART_COUNT : attribute_traits(attribute)->width;
    for (int part = 0; part < count; part++)
        if (!lay(&open_part(motion, attribute, part)->interpolations,
                 (struct segment){.start = start, .interpolation = interpolation, .part = part}))
            return false;
    return true;
}

/* The value with what shows where nothing is set. A mesh's first material stands for all. */
static double settle(const struct movie *movie, const struct movie_object *object,
                     enum attribute attribute, int part, struct sample sample) {
    double beneath = attribute_traits(attribute)->fallback;
    if (attribute == ATTRIBUTE_SIZE && motion_is_at_infinity(object->motion))
        beneath = MOVIE_SUN_DEGREES;
    if (attribute == ATTRIBUTE_COLOR) {
        struct material own = object->kind == OBJECT_SURFACE
                                  ? movie->meshes[object->mesh_index]->materials[0]
                                  : material_default();
        beneath = part < ATTRIBUTE_MAIN_PARTS ? own.color.axis[part] : own.alpha;
    }
    return sample.value + sample.open_share * beneath;
}

/* The `at` that puts the object's pivot on the target's. */
static void find_meeting(const struct movie *movie, const struct cue *cue, struct moment world,
                         double values[3]) {
    const struct object_motion *motion = movie->objects[cue->object_index].motion;
    struct transform inward = transform_identity();
    if (motion->parent) {
        struct transform outer = placement_at(movie, motion->parent, world);
        (void)transform_invert(&outer, &inward);
    }
    double pivot[3], center[3];
    placement_pivot(movie, cue->target, world, pivot);
    for (int axis = 0; axis < 3; axis++)
        inward.row[axis][3] *= !motion_is_at_infinity(motion);
    transform_point(&inward, pivot, values);
    motion_evaluate(motion, ATTRIBUTE_CENTER, timeline_moment(movie, cue->action->start), center);
    for (int axis = 0; axis < 3; axis++)
        values[axis] -= center[axis];
}

/* Returns the parts that are given. */
static unsigned find_values(const struct movie *movie, const struct cue *cue,
                            double values[ATTRIBUTE_PART_COUNT]) {
    int count = attribute_part_count(cue->attribute);
    if (!cue->target) {
        for (int part = 0; part < count; part++)
            values[part] = number_at(cue->value.parts[part], cue->action->start);
        return cue->value.given;
    }
    bool is_erratic = false;
    struct moment world =
        timeline_moment(movie, clock_world_time(movie->objects[cue->object_index].motion->clock,
                                                cue->action->start, &is_erratic));
    const struct object_motion *other = cue->target->motion;
    for (int part = 0; part < count; part++) {
        struct attribute_part where = attribute_part(cue->attribute, part);
        struct sample sample =
            channel_sample(motion_channel(other, where.attribute, where.component),
                           clock_moment(other->clock, world));
        values[part] = settle(movie, cue->target, cue->attribute, part, sample);
    }
    if (cue->attribute == ATTRIBUTE_AT && !cue->is_relative)
        find_meeting(movie, cue, world, values);
    if (cue->attribute == ATTRIBUTE_ANGLE && values[PART_TURN] == 0)
        return MAIN_PARTS | 1U << PART_TURN;
    return (1U << count) - 1;
}

/* So that a turn about a new axis can start from no turn at all. */
static void fold_into_angles(struct journey *journey) {
    double from[ATTRIBUTE_PART_COUNT], angles[3];
    for (int part = 0; part < ATTRIBUTE_PART_COUNT; part++)
        from[part] = journey->from[part].value;
    struct transform rotation = rotation_apply(transform_identity(), from, from + PART_TURN);
    rotation_to_angles(&rotation, angles);
    for (int axis = 0; axis < 3; axis++) {
        journey->to[axis].value += angles[axis] - from[axis];
        journey->from[axis].value = angles[axis];
    }
    journey->to[PART_TURN].value -= from[PART_TURN];
    journey->from[PART_TURN].value = 0;
    journey->parts |= MAIN_PARTS;
}

/* An axis is no amount to add, and must not pass through zero on its way. */
static void steer_axis(struct journey *journey, const double values[ATTRIBUTE_PART_COUNT],
                       bool is_relative) {
    struct sample *from = journey->from, *to = journey->to;
    double old[3] = {from[PART_AXIS].value, from[PART_AXIS + 1].value, from[PART_AXIS + 2].value},
           new[3];
    rotation_normalize(old, old);
    rotation_normalize(values + PART_AXIS, new);
    double agreement = old[0] * new[0] + old[1] * new[1] + old[2] * new[2],
           sign = agreement < 0 ? -1 : 1;
    if (is_relative && from[PART_TURN].value != 0 && fabs(agreement) < SAME_AXIS)
        fold_into_angles(journey);
    from[PART_TURN].value *= sign;
    to[PART_TURN].value = values[PART_TURN] + (is_relative ? from[PART_TURN].value : 0);
    for (int axis = 0; axis < 3; axis++) {
        from[PART_AXIS + axis].value =
            is_relative || from[PART_TURN].value == 0 ? new[axis] : sign *old[axis];
        to[PART_AXIS + axis].value = new[axis];
    }
    journey->parts |= AXIS_PARTS | 1U << PART_TURN;
}

/* A part that `by` leaves as it is stays free for keys and other actions. Only a colour can start
 * open, since each of a mesh's materials then has a way of its own to go. */
static struct journey plan_journey(const struct movie *movie, const struct cue *cue) {
    const struct movie_object *object = &movie->objects[cue->object_index];
    double values[ATTRIBUTE_PART_COUNT] = {0};
    unsigned given = find_values(movie, cue, values);
    struct journey journey = {.parts = given};
    bool is_factor = cue->attribute == ATTRIBUTE_SIZE;
    for (int part = 0; part < attribute_part_count(cue->attribute); part++) {
        struct sample *from = &journey.from[part], *to = &journey.to[part];
        *from = channel_sample_actions(open_part(object->motion, cue->attribute, part),
                                       timeline_moment(movie, cue->action->start));
        if (cue->is_relative || cue->attribute != ATTRIBUTE_COLOR)
            *from = (struct sample){settle(movie, object, cue->attribute, part, *from), 0};
        to->value = !cue->is_relative ? values[part]
                    : is_factor       ? from->value * values[part]
                                      : from->value + values[part];
        if (cue->is_relative && values[part] == (is_factor ? 1 : 0))
            journey.parts &= ~(1U << part);
    }
    if (given & AXIS_PARTS)
        steer_axis(&journey, values, cue->is_relative);
    return journey;
}

/* Sizes and colours go at the speed of the number that has farthest to go. */
static double journey_length(const struct movie *movie, const struct cue *cue,
                             const struct journey *journey) {
    bool is_straight = cue->attribute == ATTRIBUTE_AT || cue->attribute == ATTRIBUTE_ANGLE;
    double length = 0;
    for (int part = 0; part < PART_AXIS; part++) {
        if (!(journey->parts & 1U << part))
            continue;
        double way =
            fabs(journey->to[part].value - settle(movie, &movie->objects[cue->object_index],
                                                  cue->attribute, part, journey->from[part]));
        length = is_straight ? hypot(length, way) : fmax(length, way);
    }
    return length;
}

static bool lay_cue(struct movie *movie, const struct cue *cue, struct messages *messages) {
    struct journey journey = plan_journey(movie, cue);
    if (cue->speed > 0)
        cue->action->duration =
            interval_clamp(MOTION_ANY_VALUE, journey_length(movie, cue, &journey) / cue->speed);
    bool hides = false, is_hidden = false;
    for (int part = 0; part < ATTRIBUTE_PART_COUNT; part++) {
        if (!(journey.parts & 1U << part))
            continue;
        struct segments *segments =
            &open_part(movie->objects[cue->object_index].motion, cue->attribute, part)->actions;
        const struct segment *last = segments->count ? &segments->items[segments->count - 1] : NULL;
        if (last && last->order > cue->order) {
            is_hidden = true;
            continue;
        }
        hides |= last && last->start == cue->action->start && last->action->duration > 0;
        if (!lay(segments, (struct segment){.start = cue->action->start,
                                            .order = cue->order,
                                            .action = cue->action,
                                            .from = journey.from[part],
                                            .to = journey.to[part]}))
            return false;
    }
    if (hides || is_hidden)
        messages_add(
            messages, MESSAGE_NOTE, cue->place, "%s",
            hides ? "this action hides an earlier one with the same start; give it a later 'start'"
                  : "this action is hidden by one further down that starts sooner; write them in "
                    "the order in which they start");
    return true;
}

static int compare_cues(const void *left, const void *right) {
    const struct cue *a = left, *b = right;
    if (a->turn != b->turn)
        return a->turn < b->turn ? -1 : 1;
    if (a->action->start != b->action->start)
        return a->action->start < b->action->start ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* In the order in which they start, so that one which goes to another object finds it where that
 * object's own actions have put it. */
bool segments_lay_cues(struct movie *movie, struct cue *cues, size_t count,
                       struct messages *messages) {
    for (struct cue *cue = cues; cue < cues + count; cue++) {
        bool is_erratic = false;
        double time = clock_world_time(movie->objects[cue->object_index].motion->clock,
                                       cue->action->start, &is_erratic);
        cue->turn = is_erratic ? cue->action->start : time;
    }
    qsort(cues, count, sizeof *cues, compare_cues);
    for (size_t index = 0; index < count; index++)
        if (!lay_cue(movie, &cues[index], messages))
            return false;
    return true;
}
