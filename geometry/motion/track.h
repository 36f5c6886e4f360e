/* One number keyed in time. */
#ifndef GEOMETRY_MOTION_TRACK_H
#define GEOMETRY_MOTION_TRACK_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "geometry/motion/moment.h"

enum curve { CURVE_LINEAR, CURVE_STEP, CURVE_SMOOTH };

/* The number `value + open_share * u`, where u is whatever lies under the track. */
struct sample {
    double value, open_share;
};

struct key {
    double time, value;
    double rate;    /* per unit of time; a smooth curve passes the key at this slope */
    uint32_t order; /* set by track_add; settles keys of one time */
    bool has_rate;  /* the rate is given, and replaces the blend to the next key */
    bool is_open;   /* stands for what lies under the track, as a -1 colour does; `value` is 0 */
};

/* Starts zeroed. With no keys it is open at all times. */
struct track {
    struct key *keys;
    size_t count, capacity;
    enum curve curve;
};

struct track_range {
    struct interval value, open_share;
};

/* Takes keys in any order. False if memory runs out. */
bool track_add(struct track *track, struct key key);
/* Readies the track to be sampled: sorts its keys, and drops them if all are open. */
void track_finish(struct track *track, enum curve curve);
void track_clear(struct track *track);
bool track_has_open_key(const struct track *track);
/* Holds its end values. Of keys at one time, the last added holds from that time on. */
struct sample track_sample(const struct track *track, struct moment moment);
/* The index of the key that a moment follows, or of the first. */
size_t track_find(const struct track *track, struct moment moment);
/* Whether the value leaps after the start of the period, up to its end. */
bool track_jumps(const struct track *track, struct period period);
/* Bounds every sample of the period. Where low equals high, all samples have the same bits. */
struct track_range track_range(const struct track *track, struct period period);
#endif
