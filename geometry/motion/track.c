#include "geometry/motion/track.h"

#include <math.h>
#include <stdlib.h>

#include "geometry/base/array.h"

bool track_add(struct track *track, struct key key) {
    if (!ARRAY_RESERVE(track->keys, track->capacity, track->count + 1))
        return false;
    key.order = (uint32_t)track->count;
    track->keys[track->count++] = key;
    return true;
}

static int compare_keys(const void *left, const void *right) {
    const struct key *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* The slope of the parabola through a key and its neighbours, held to three times the gentler
 * side's so that the curve never overshoots a key (Fritsch and Carlson 1980). */
static double smooth_slope(const struct key *key) {
    double before = key->time - key[-1].time, after = key[1].time - key->time;
    if (before == 0 || after == 0)
        return 0;
    double arriving = (key->value - key[-1].value) / before,
           leaving = (key[1].value - key->value) / after;
    double slope = (arriving * after + leaving * before) / (before + after);
    if (!isfinite(slope) || !(arriving * leaving > 0))
        return 0;
    return copysign(fmin(fabs(slope), 3 * fmin(fabs(arriving), fabs(leaving))), slope);
}

/* A track holds its end values, so its first and last slopes are 0. So are all those of a track
 * with an open key, whose value is not known here. */
static void set_slopes(struct track *track) {
    if (track_has_open_key(track))
        return;
    for (size_t index = 1; index + 1 < track->count; index++) {
        struct key *key = &track->keys[index];
        if (!key->has_rate)
            key->rate = key[-1].has_rate ? key[-1].rate : smooth_slope(key);
    }
}

void track_finish(struct track *track, enum curve curve) {
    bool is_sorted = true, is_all_open = true;
    for (size_t index = 0; index < track->count; index++) {
        is_sorted &= index == 0 || track->keys[index - 1].time <= track->keys[index].time;
        is_all_open &= track->keys[index].is_open;
    }
    if (is_all_open)
        track_clear(track);
    else if (!is_sorted)
        qsort(track->keys, track->count, sizeof *track->keys, compare_keys);
    track->curve = curve;
    if (curve == CURVE_SMOOTH)
        set_slopes(track);
}

void track_clear(struct track *track) {
    free(track->keys);
    *track = (struct track){0};
}

bool track_has_open_key(const struct track *track) {
    for (size_t index = 0; index < track->count; index++)
        if (track->keys[index].is_open)
            return true;
    return false;
}

/* How many keys lie at or before the moment. */
static size_t count_reached(const struct track *track, struct moment moment) {
    size_t low = 0, high = track->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (moment_has_reached(moment, track->keys[middle].time))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct sample sample_of(const struct key *key) {
    return (struct sample){key->value, key->is_open ? 1 : 0};
}

/* Loading refuses a rate that passes the limit during the movie. The clamp keeps any other time
 * that is asked for finite. */
static double coast(const struct key *key, double time) {
    double value = key->value + key->rate * (time - key->time);
    return fmax(-2 * MOTION_MAX_VALUE, fmin(value, 2 * MOTION_MAX_VALUE));
}

/* In this form, equal ends give that very number all the way. */
static double blend(double from, double to, double share) {
    return from + (to - from) * share;
}

size_t track_find(const struct track *track, struct moment moment) {
    size_t reached = count_reached(track, moment);
    return reached ? reached - 1 : 0;
}

struct sample track_sample(const struct track *track, struct moment moment) {
    if (track->count == 0)
        return (struct sample){0, 1};
    size_t index = track_find(track, moment);
    const struct key *key = &track->keys[index];
    if (moment.time - key->time <= moment.tolerance)
        return sample_of(key);
    if (key->has_rate)
        return (struct sample){coast(key, moment.time), 0};
    if (index + 1 == track->count || track->curve == CURVE_STEP)
        return sample_of(key);
    double length = key[1].time - key->time, share = (moment.time - key->time) / length, bend = 0;
    if (track->curve == CURVE_SMOOTH) {
        /* The cubic in Hermite's form: an eased blend, plus what the two slopes add. */
        bend = length * share * (1 - share) * ((1 - share) * key->rate - share * key[1].rate);
        share = share * share * (3 - 2 * share);
    }
    struct sample from = sample_of(key), to = sample_of(key + 1);
    return (struct sample){blend(from.value, to.value, share) + bend,
                           blend(from.open_share, to.open_share, share)};
}

bool track_jumps(const struct track *track, struct period period) {
    size_t end = count_reached(track, period.end);
    for (size_t index = count_reached(track, period.start); index < end; index++) {
        const struct key *key = &track->keys[index];
        if (index > 0 && key[-1].value != key->value &&
            (key[-1].time == key->time || (track->curve == CURVE_STEP && !key[-1].has_rate)))
            return true;
    }
    return false;
}

static void include_sample(struct track_range *range, struct sample sample) {
    interval_include(&range->value, sample.value);
    interval_include(&range->open_share, sample.open_share);
}

/* A Bezier curve stays between its control points. */
static void include_controls(struct track_range *range, const struct key *key) {
    double third = (key[1].time - key->time) / 3;
    include_sample(range, sample_of(key));
    include_sample(range, sample_of(key + 1));
    interval_include(&range->value, key->value + third * key->rate);
    interval_include(&range->value, key[1].value - third * key[1].rate);
}

static void include_curves(struct track_range *range, const struct track *track,
                           struct period period) {
    for (size_t index = track_find(track, period.start); index + 1 < track->count; index++) {
        const struct key *key = &track->keys[index];
        if (period.end.time - key->time <= period.end.tolerance)
            break;
        if (!key->has_rate)
            include_controls(range, key);
    }
}

/* A straight piece is bounded by its ends. */
struct track_range track_range(const struct track *track, struct period period) {
    struct track_range range = {interval_empty(), interval_empty()};
    include_sample(&range, track_sample(track, period.start));
    include_sample(&range, track_sample(track, period.end));
    size_t end = count_reached(track, period.end);
    for (size_t index = count_reached(track, period.start); index < end; index++) {
        const struct key *key = &track->keys[index];
        include_sample(&range, sample_of(key));
        if (index > 0 && key[-1].has_rate)
            interval_include(&range.value, coast(key - 1, key->time));
    }
    if (track->curve == CURVE_SMOOTH)
        include_curves(&range, track, period);
    return range;
}
