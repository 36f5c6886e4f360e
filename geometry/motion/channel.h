/* One number of an object, in layers: keys over a plain value over what its prototype lends. */
#ifndef GEOMETRY_MOTION_CHANNEL_H
#define GEOMETRY_MOTION_CHANNEL_H
#include "geometry/motion/track.h"

/* Starts zeroed. */
struct channel {
    struct track track;
    double plain;
    bool has_plain;
    uint32_t lent_count;        /* how many channels can show through this one */
    const struct channel *lent; /* the first of them, or NULL */
};

/* Lays `lender` under the channel. Both tracks must be finished. */
void channel_borrow(struct channel *channel, const struct channel *lender);
/* Whether any layer gives a value. */
bool channel_is_set(const struct channel *channel);
/* The share that no layer covers is left open. */
struct sample channel_sample(const struct channel *channel, struct moment moment);
/* False guarantees that all samples of the period have the same bits. */
bool channel_varies(const struct channel *channel, struct period period);
/* Bounds the values of a channel that has no open key. Where it is not set, it is `fallback`. */
struct interval channel_range(const struct channel *channel, struct period period, double fallback);
#endif
