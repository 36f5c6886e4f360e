#include "geometry/motion/faults.h"

#include <stdio.h>

#include "geometry/motion/motion.h"
#include "geometry/motion/sections.h"
#include "geometry/motion/timeline.h"

/* The length of a cross product takes the fourth power of this, which must fit a float. */
#define MAX_SURFACE_WIDTH 1e9

/* What is looked at: a channel or a number on the clock, or else the clock itself. */
struct subject {
    const struct clock *clock;
    const struct channel *channel;
    const struct number *number;
    struct interval allowed;
};

struct search {
    const struct movie *movie;
    const double *time;
    struct messages *messages;
    struct moment moment; /* of the fault last found, in the world */
    double value;         /* that the subject has there; not finite if it has none */
    char when[48];
};

static bool may_fail(struct search *search, const struct subject *subject, double start,
                     double end) {
    struct period world = {timeline_moment(search->movie, start),
                           timeline_moment(search->movie, end)};
    struct period own = clock_period(subject->clock, world);
    struct interval range = subject->channel  ? channel_range(subject->channel, own).value
                            : subject->number ? number_range(*subject->number, period_times(own))
                                              : clock_range(subject->clock, world);
    search->moment = world.start;
    search->value = range.low;
    return range.low < subject->allowed.low || range.high > subject->allowed.high;
}

/* Bounds clear most runs of frames at once, and at one frame they are exact. 0 if none fails. */
static uint32_t first_failing_frame(struct search *search, const struct subject *subject,
                                    uint32_t first, uint32_t last) {
    if (!may_fail(search, subject, movie_frame_time(search->movie, first),
                  movie_frame_time(search->movie, last)))
        return 0;
    if (first == last)
        return first;
    uint32_t middle = first + (last - first) / 2,
             frame = first_failing_frame(search, subject, first, middle);
    return frame ? frame : first_failing_frame(search, subject, middle + 1, last);
}

static bool fails(struct search *search, struct subject subject) {
    if (search->time) {
        (void)snprintf(search->when, sizeof search->when, "time %.10g", *search->time);
        return may_fail(search, &subject, *search->time, *search->time);
    }
    uint32_t frame = first_failing_frame(search, &subject, 1, search->movie->frame_count);
    if (frame)
        (void)snprintf(search->when, sizeof search->when, "frame %u", frame);
    return frame > 0;
}

#define REPORT(search, place, ...)                                                                 \
    (messages_add((search)->messages, MESSAGE_ERROR, place, __VA_ARGS__), false)

static bool blame_formula(struct search *search, struct place place) {
    if (!isfinite(search->value))
        return REPORT(search, place, "the formula gives no finite number at %s", search->when);
    return REPORT(search, place, "the value is %g at %s, past the limit of %g", search->value,
                  search->when, MOTION_MAX_VALUE);
}

static bool check_channel(struct search *search, const struct movie_object *object,
                          enum attribute attribute, int component) {
    const struct object_motion *motion = object->motion;
    const struct channel *channel = motion_channel(motion, attribute, component);
    if (!fails(search, (struct subject){motion->clock, channel, NULL, MOTION_ANY_VALUE}))
        return true;
    const struct formula *formula =
        channel_formula(channel, clock_moment(motion->clock, search->moment));
    if (formula)
        return blame_formula(search, formula->place);
    /* A velocity may run on as far as it likes outside the frames. */
    return search->time || REPORT(search, ((struct place){object->file, object->line}),
                                  "%s of '%s' carries it past the limit of %g",
                                  motion->has_velocity ? "the velocity or spin" : "an action",
                                  object->name, MOTION_MAX_VALUE);
}

static bool check_number(struct search *search, const struct clock *clock,
                         const struct number *number) {
    return !number->formula ||
           !fails(search, (struct subject){clock, NULL, number, MOTION_ANY_VALUE}) ||
           blame_formula(search, number->formula->place);
}

static bool check_acting(struct search *search, const struct object_motion *motion) {
    const struct acting *acting = &motion->acting;
    for (size_t index = 0; index < acting->morph_count; index++)
        if (!check_number(search, motion->clock, &acting->morphs[index].weight.plain))
            return false;
    return check_number(search, motion->clock, &acting->playing.speed) &&
           check_number(search, motion->clock, &acting->playing.start);
}

static bool check_numbers(struct search *search, const struct movie_object *object) {
    const struct object_motion *motion = object->motion;
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        for (int component = 0;
             motion->channels[attribute] && component < attribute_traits(attribute)->width;
             component++)
            if (!check_channel(search, object, attribute, component))
                return false;
    for (uint32_t index = 0; index < motion->layering.count; index++)
        for (int part = 0; part < LAYER_NUMBER_COUNT; part++)
            if (!check_number(search, motion->clock, &motion->layering.plans[index]->numbers[part]))
                return false;
    return check_acting(search, motion);
}

static bool size_fails(struct search *search, const struct object_motion *motion, int axis,
                       struct interval allowed) {
    return fails(search,
                 (struct subject){motion->clock, motion_channel(motion, ATTRIBUTE_SIZE, axis), NULL,
                                  allowed});
}

static bool is_too_wide(struct search *search, const struct movie_object *object) {
    const struct mesh *mesh = search->movie->meshes[object->mesh_index];
    for (int axis = 0; axis < 3; axis++) {
        int own = object->motion->up == UP_Y && axis > 0 ? 3 - axis : axis;
        double limit = MAX_SURFACE_WIDTH / ((double)mesh->upper.axis[own] - mesh->lower.axis[own]);
        if (channel_is_set(motion_channel(object->motion, ATTRIBUTE_SIZE, axis))
                ? size_fails(search, object->motion, axis, (struct interval){-limit, limit})
                : limit < 1)
            return true;
    }
    return false;
}

static bool check_size(struct search *search, const struct movie_object *object) {
    struct place place = {object->file, object->line};
    if (object->kind == OBJECT_SURFACE && is_too_wide(search, object))
        return REPORT(search, place, "'%s' is wider than the limit of %g units", object->name,
                      MAX_SURFACE_WIDTH);
    if (motion_is_at_infinity(object->motion) &&
        size_fails(search, object->motion, 0, (struct interval){0, MOVIE_MAX_SUN_DEGREES}))
        return REPORT(search, place,
                      "the size of the sun '%s' is its width, which must be from 0 to %d degrees",
                      object->name, MOVIE_MAX_SUN_DEGREES);
    return true;
}

bool faults_find(const struct movie *movie, const double *time, struct messages *messages) {
    struct search search = {.movie = movie, .time = time, .messages = messages};
    bool is_sound = true;
    for (const struct clock *clock = movie->last_clock; clock && !messages_are_full(messages);
         clock = clock->earlier)
        if (fails(&search, (struct subject){clock, NULL, NULL, MOTION_ANY_VALUE}))
            is_sound = blame_formula(&search, clock->place);
    if (!is_sound)
        return false;
    is_sound = check_numbers(&search, &(struct movie_object){.motion = movie->air});
    if (movie->view.motion)
        is_sound &= check_numbers(&search, &movie->view);
    for (uint32_t index = 0; index < movie->object_count && !movie->objects[index].owner &&
                             !messages_are_full(messages);
         index++)
        is_sound &= check_numbers(&search, &movie->objects[index]) &&
                    check_size(&search, &movie->objects[index]);
    for (const struct section *part = movie->part_looks; part && is_sound; part = part->next)
        is_sound = check_numbers(&search, &(struct movie_object){.name = part->name,
                                                                 .file = part->place.file,
                                                                 .line = part->place.line,
                                                                 .motion = part->motion});
    return is_sound;
}
