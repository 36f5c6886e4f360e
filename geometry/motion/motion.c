#include "geometry/motion/motion.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/motion/sections.h"

struct object_motion *motion_create(void) {
    struct object_motion *motion = malloc(sizeof *motion);
    if (motion)
        *motion = (struct object_motion){.presence = interval_unknown(),
                                         .key_times = interval_empty(),
                                         .crease_degrees = -1,
                                         .is_enabled = true};
    return motion;
}

/* How many channels of the attribute exist. */
static int channel_count(const struct object_motion *motion, enum attribute attribute) {
    return motion->channels[attribute] ? attribute_traits(attribute)->width : 0;
}

void motion_destroy(struct object_motion *motion) {
    if (!motion)
        return;
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        for (int component = 0; component < channel_count(motion, attribute); component++)
            channel_clear(&motion->channels[attribute][component]);
        free(motion->channels[attribute]);
    }
    sections_destroy(motion->sections);
    focusing_clear(&motion->focusing);
    acting_clear(&motion->acting);
    free(motion);
}

struct channel *motion_open_channel(struct object_motion *motion, enum attribute attribute,
                                    int component) {
    if (!motion->channels[attribute])
        motion->channels[attribute] =
            array_create((size_t)attribute_traits(attribute)->width, sizeof(struct channel));
    return motion->channels[attribute] ? &motion->channels[attribute][component] : NULL;
}

bool motion_set_plain(struct object_motion *motion, enum attribute attribute, int component,
                      struct number number) {
    struct channel *channel = motion_open_channel(motion, attribute, component);
    if (!channel)
        return false;
    channel->plain = number;
    channel->has_plain = true;
    return true;
}

bool motion_add_key(struct object_motion *motion, enum attribute attribute, int component,
                    struct key key) {
    interval_include(&motion->key_times, key.time);
    motion->has_velocity |= key.has_rate;
    struct channel *channel = motion_open_channel(motion, attribute, component);
    return channel && track_add(&channel->track, key);
}

static bool borrow_channels(struct object_motion *motion, enum attribute attribute) {
    enum lending lending = attribute_traits(attribute)->lending;
    for (int component = 0;
         lending != LEND_NOTHING && component < channel_count(motion->lender, attribute);
         component++) {
        const struct channel *lender = &motion->lender->channels[attribute][component];
        struct channel *channel = motion_open_channel(motion, attribute, component);
        if (!channel)
            return false;
        if (lending == LEND_WITH_KEYS) {
            channel_borrow(channel, lender);
        } else if (!channel->has_plain) {
            channel->has_plain = lender->has_plain;
            channel->plain = lender->plain;
        }
    }
    return true;
}

/* An object's own word on `mirror` or `metal` takes the place of the other in its prototype, and so
 * does a lens in degrees. */
static bool has_rival(const struct object_motion *motion, enum attribute attribute) {
    if (attribute == ATTRIBUTE_FOCAL_LENGTH)
        return motion_has(motion, ATTRIBUTE_LENS);
    if (attribute == ATTRIBUTE_LENS)
        return motion_has(motion, ATTRIBUTE_FOCAL_LENGTH) ||
               motion_has(motion->lender, ATTRIBUTE_FOCAL_LENGTH);
    if (attribute == ATTRIBUTE_MIRROR)
        return motion_metal_keyword(motion);
    return (attribute == ATTRIBUTE_METAL || attribute == ATTRIBUTE_IOR) &&
           motion_has(motion, ATTRIBUTE_MIRROR);
}

bool motion_finish(struct object_motion *motion) {
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        for (int component = 0; component < channel_count(motion, attribute); component++)
            track_finish(&motion->channels[attribute][component].track, motion->curve);
        if (attribute == ATTRIBUTE_FOCUS &&
            !focusing_finish(&motion->focusing, motion_channel(motion, attribute, 0),
                             motion->lender ? &motion->lender->focusing : NULL))
            return false;
        if (motion->lender && !has_rival(motion, attribute) && !borrow_channels(motion, attribute))
            return false;
    }
    motion->has_parts = motion->sections || (motion->lender && motion->lender->has_parts);
    acting_finish(&motion->acting, motion->lender ? &motion->lender->acting : NULL, motion->curve);
    if (motion->lender) {
        motion->is_unlit |= motion->lender->is_unlit;
        motion->profile = motion->profile ? motion->profile : motion->lender->profile;
        motion->is_thin |= motion->lender->is_thin;
        motion->visibility |= motion->lender->visibility;
        motion->up = motion->up == UP_UNSAID ? motion->lender->up : motion->up;
        if (motion->layering.count == 0)
            motion->layering = motion->lender->layering;
        if (motion->crease_degrees < 0)
            motion->crease_degrees = motion->lender->crease_degrees;
    }
    return true;
}

const struct channel *motion_channel(const struct object_motion *motion, enum attribute attribute,
                                     int component) {
    static const struct channel empty = {0};
    return motion->channels[attribute] ? &motion->channels[attribute][component] : &empty;
}

bool motion_is_present(const struct object_motion *motion, struct moment moment) {
    return motion_appears_in(motion, (struct period){moment, moment});
}

bool motion_appears_in(const struct object_motion *motion, struct period period) {
    return moment_has_reached(period.end, motion->presence.low) &&
           motion->presence.high >= period.start.time - period.start.tolerance;
}

bool motion_has(const struct object_motion *motion, enum attribute attribute) {
    for (int component = 0; component < channel_count(motion, attribute); component++)
        if (channel_is_set(&motion->channels[attribute][component]))
            return true;
    return false;
}

const char *motion_metal_keyword(const struct object_motion *motion) {
    if (motion_has(motion, ATTRIBUTE_METAL))
        return "metal";
    if (layering_has(&motion->layering, LAYER_METAL))
        return "map metal";
    return motion_has(motion, ATTRIBUTE_IOR) ? "ior" : NULL;
}

/* Its own mirror wins over a map of metal that is lent, and `glass` leaves nothing to `ior`. */
bool motion_is_metal_rough(const struct object_motion *motion) {
    return !motion_has(motion, ATTRIBUTE_MIRROR) &&
           (motion_has(motion, ATTRIBUTE_METAL) || layering_has(&motion->layering, LAYER_METAL) ||
            (motion_has(motion, ATTRIBUTE_IOR) && !motion_has(motion, ATTRIBUTE_GLASS)));
}

void motion_evaluate(const struct object_motion *motion, enum attribute attribute,
                     struct moment moment, double *values) {
    const struct attribute_traits *traits = attribute_traits(attribute);
    const struct channel *channels = motion->channels[attribute];
    for (int component = 0; component < traits->width; component++) {
        struct sample sample =
            channels ? channel_sample(&channels[component], moment) : (struct sample){0, 1};
        values[component] =
            sample.open_share == 1
                ? traits->fallback
                : interval_clamp(traits->allowed,
                                 sample.value + sample.open_share * traits->fallback);
    }
}

bool motion_varies(const struct object_motion *motion, enum attribute attribute,
                   struct period period) {
    for (int component = 0; component < channel_count(motion, attribute); component++) {
        struct track_range range = channel_range(&motion->channels[attribute][component], period);
        if (range.value.low < range.value.high || range.open_share.low < range.open_share.high)
            return true;
    }
    return false;
}

bool motion_may_emit(const struct object_motion *motion, struct period period) {
    bool has_color = false;
    for (int component = 0; component < channel_count(motion, ATTRIBUTE_LIGHT); component++)
        has_color |=
            channel_range(&motion->channels[ATTRIBUTE_LIGHT][component], period).value.high > 0;
    struct track_range intensity =
        channel_range(motion_channel(motion, ATTRIBUTE_INTENSITY, 0), period);
    return has_color && (intensity.value.high > 0 || intensity.open_share.high > 0);
}

bool motion_is_at_infinity(const struct object_motion *motion) {
    if (!motion->channels[ATTRIBUTE_W])
        return false;
    struct sample w = channel_sample(motion->channels[ATTRIBUTE_W], (struct moment){0});
    return w.open_share == 0 && w.value == 0;
}
