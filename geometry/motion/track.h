/* One number keyed in time. */
#ifndef GEOMETRY_MOTION_TRACK_H
#define GEOMETRY_MOTION_TRACK_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "geometry/motion/interval.h"

/* The largest coordinate, angle, time or light. A product of three still fits a float. */
#define MOTION_MAX_VALUE 1e12

/* A time, and how near to it a key must be to count as on it. */
struct moment {
    double time, tolerance;
};

struct period {
    struct moment start, end;
};

/* The number `value + open_share * u`, where u is whatever lies under the track. */
struct sample {
    double value, open_share;
};

struct key {
    double time, value;
    double rate;    /* per unit of time; with has_rate it replaces the blend to the next key */
    uint32_t order; /* set by track_add; settles keys of one time */
    bool has_rate;
    bool is_open; /* stands for what lies under the track, as a -1 colour does; `value` is 0 */
};

/* Starts zeroed. With no keys it is open at all times. */
struct track {
    struct key *keys;
    size_t count, capacity;
};

struct track_range {
    struct interval value, open_share;
};

struct interval interval_empty(void);
void interval_include(struct interval *interval, double value);
/* The largest absolute value in it. */
double interval_magnitude(struct interval interval);

/* Takes keys in any order. False if memory runs out. */
bool track_add(struct track *track, struct key key);
/* Readies the track to be sampled: sorts its keys, and drops them if all are open. */
void track_finish(struct track *track);
void track_clear(struct track *track);
bool track_has_open_key(const struct track *track);
/* Holds its end values. Of keys at one time, the last added holds from that time on. */
struct sample track_sample(const struct track *track, struct moment moment);
/* Bounds every sample of the period. Where low equals high, all samples have the same bits. */
struct track_range track_range(const struct track *track, struct period period);
#endif
