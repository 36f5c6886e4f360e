/* One number of an object, in layers: interpolations over actions over keys over a plain value
 * over what its prototype lends. Times are on the object's clock. */
#ifndef GEOMETRY_MOTION_CHANNEL_H
#define GEOMETRY_MOTION_CHANNEL_H
#include "geometry/motion/action.h"
#include "geometry/motion/interpolation.h"

/* What one action or interpolation does to one channel, from its start until the next one's. */
struct segment {
    double start;
    uint32_t order; /* in the file */
    const struct action *action;
    struct sample from, to;
    const struct interpolation *interpolation;
    int part;
};

/* Both the starts and the orders rise. */
struct segments {
    struct segment *items;
    size_t count, capacity;
};

/* Starts zeroed. */
struct channel {
    struct segments interpolations, actions;
    struct track track;
    struct number plain;
    bool has_plain;
    bool is_driven;             /* it has segments, or will get some */
    uint32_t lent_count;        /* how many channels can show through this one */
    const struct channel *lent; /* the first of them, or NULL */
};

void channel_clear(struct channel *channel);
/* Lays `lender` under the channel. Both tracks must be finished. */
void channel_borrow(struct channel *channel, const struct channel *lender);
/* Whether any layer gives a value. */
bool channel_is_set(const struct channel *channel);
/* The share that no layer covers is left open. The value is NaN where a formula gives none. */
struct sample channel_sample(const struct channel *channel, struct moment moment);
/* The same without its own interpolations: the value from which an action starts. */
struct sample channel_sample_actions(const struct channel *channel, struct moment moment);
/* Bounds every sample of the period. Where low equals high, all samples have the same bits. */
struct track_range channel_range(const struct channel *channel, struct period period);
/* The uppermost formula that has a part in the sample, or NULL. */
const struct formula *channel_formula(const struct channel *channel, struct moment moment);
#endif
