#include "geometry/motion/track.h"

#include <math.h>
#include <stdlib.h>

#include "geometry/base/array.h"

struct interval interval_empty(void) {
    return (struct interval){HUGE_VAL, -HUGE_VAL};
}

void interval_include(struct interval *interval, double value) {
    interval->low = value < interval->low ? value : interval->low;
    interval->high = value > interval->high ? value : interval->high;
}

double interval_magnitude(struct interval interval) {
    return fmax(fabs(interval.low), fabs(interval.high));
}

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

void track_finish(struct track *track) {
    bool is_sorted = true, is_all_open = true;
    for (size_t index = 0; index < track->count; index++) {
        is_sorted &= index == 0 || track->keys[index - 1].time <= track->keys[index].time;
        is_all_open &= track->keys[index].is_open;
    }
    if (is_all_open)
        track_clear(track);
    else if (!is_sorted)
        qsort(track->keys, track->count, sizeof *track->keys, compare_keys);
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
        if (track->keys[middle].time <= moment.time + moment.tolerance)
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

struct sample track_sample(const struct track *track, struct moment moment) {
    if (track->count == 0)
        return (struct sample){0, 1};
    size_t reached = count_reached(track, moment);
    const struct key *key = &track->keys[reached ? reached - 1 : 0];
    if (moment.time - key->time <= moment.tolerance)
        return sample_of(key);
    if (key->has_rate)
        return (struct sample){coast(key, moment.time), 0};
    if (reached == track->count)
        return sample_of(key);
    double share = (moment.time - key->time) / (key[1].time - key->time);
    struct sample from = sample_of(key), to = sample_of(key + 1);
    return (struct sample){blend(from.value, to.value, share),
                           blend(from.open_share, to.open_share, share)};
}

static void include_sample(struct track_range *range, struct sample sample) {
    interval_include(&range->value, sample.value);
    interval_include(&range->open_share, sample.open_share);
}

/* Each piece is monotonic, so its ends bound it. */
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
    return range;
}
