#include "geometry/motion/motion.h"

#include <math.h>
#include <stdlib.h>

struct object_motion *motion_create(void) {
    struct object_motion *motion = calloc(1, sizeof *motion);
    if (!motion)
        return NULL;
    motion->presence = (struct interval){-HUGE_VAL, HUGE_VAL};
    motion->key_times = interval_empty();
    motion->is_enabled = true;
    return motion;
}

void motion_destroy(struct object_motion *motion) {
    if (!motion)
        return;
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        for (int component = 0; component < ATTRIBUTE_MAX_WIDTH; component++)
            track_clear(&motion->channels[attribute][component].track);
    free(motion);
}

bool motion_add_key(struct object_motion *motion, enum attribute attribute, int component,
                    struct key key) {
    interval_include(&motion->key_times, key.time);
    motion->has_velocity |= key.has_rate;
    return track_add(&motion->channels[attribute][component].track, key);
}

static void borrow(struct channel *channel, const struct channel *lender, enum lending lending) {
    if (lending == LEND_WITH_KEYS)
        channel_borrow(channel, lender);
    if (lending == LEND_PLAIN_VALUE && !channel->has_plain) {
        channel->has_plain = lender->has_plain;
        channel->plain = lender->plain;
    }
}

void motion_finish(struct object_motion *motion) {
    motion->is_unlit |= motion->lender && motion->lender->is_unlit;
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const struct attribute_traits *traits = attribute_traits(attribute);
        for (int component = 0; component < traits->width; component++) {
            struct channel *channel = &motion->channels[attribute][component];
            track_finish(&channel->track);
            if (motion->lender)
                borrow(channel, &motion->lender->channels[attribute][component], traits->lending);
        }
    }
}

bool motion_is_present(const struct object_motion *motion, struct moment moment) {
    return motion_appears_in(motion, (struct period){moment, moment});
}

bool motion_appears_in(const struct object_motion *motion, struct period period) {
    return motion->presence.low <= period.end.time + period.end.tolerance &&
           motion->presence.high >= period.start.time - period.start.tolerance;
}

bool motion_has(const struct object_motion *motion, enum attribute attribute) {
    for (int component = 0; component < attribute_traits(attribute)->width; component++)
        if (channel_is_set(&motion->channels[attribute][component]))
            return true;
    return false;
}

void motion_evaluate(const struct object_motion *motion, enum attribute attribute,
                     struct moment moment, double *values) {
    const struct attribute_traits *traits = attribute_traits(attribute);
    for (int component = 0; component < traits->width; component++) {
        struct sample sample = channel_sample(&motion->channels[attribute][component], moment);
        values[component] = sample.value + sample.open_share * traits->fallback;
    }
}

bool motion_varies(const struct object_motion *motion, enum attribute attribute,
                   struct period period) {
    for (int component = 0; component < attribute_traits(attribute)->width; component++)
        if (channel_varies(&motion->channels[attribute][component], period))
            return true;
    return false;
}

struct interval motion_range(const struct object_motion *motion, enum attribute attribute,
                             int component, struct period period) {
    return channel_range(&motion->channels[attribute][component], period,
                         attribute_traits(attribute)->fallback);
}

double motion_magnitude(const struct object_motion *motion, enum attribute attribute,
                        struct period period) {
    double magnitude = 0;
    for (int component = 0; component < attribute_traits(attribute)->width; component++)
        magnitude =
            fmax(magnitude, interval_magnitude(motion_range(motion, attribute, component, period)));
    return magnitude;
}

bool motion_is_at_infinity(const struct object_motion *motion) {
    struct sample w = channel_sample(&motion->channels[ATTRIBUTE_W][0], (struct moment){0});
    return w.open_share == 0 && w.value == 0;
}
