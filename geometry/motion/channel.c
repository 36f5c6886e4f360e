#include "geometry/motion/channel.h"

static bool has_own_value(const struct channel *channel) {
    return channel->has_plain || channel->track.count > 0;
}

/* Layers that add nothing are left out, so that a long line of copies costs no more than one. */
void channel_borrow(struct channel *channel, const struct channel *lender) {
    if (channel->has_plain || (channel->track.count > 0 && !track_has_open_key(&channel->track)))
        return;
    channel->lent = has_own_value(lender) ? lender : lender->lent;
    channel->lent_count = channel->lent ? channel->lent->lent_count + 1 : 0;
}

bool channel_is_set(const struct channel *channel) {
    return has_own_value(channel) || channel->lent;
}

static struct sample lay_over(struct sample upper, struct sample lower) {
    return (struct sample){upper.value + upper.open_share * lower.value,
                           upper.open_share * lower.open_share};
}

struct sample channel_sample(const struct channel *channel, struct moment moment) {
    struct sample sample = {0, 1};
    for (; channel && sample.open_share > 0; channel = channel->lent) {
        if (channel->track.count > 0)
            sample = lay_over(sample, track_sample(&channel->track, moment));
        if (channel->has_plain)
            sample = lay_over(sample, (struct sample){channel->plain, 0});
    }
    return sample;
}

bool channel_varies(const struct channel *channel, struct period period) {
    for (; channel; channel = channel->lent) {
        if (channel->track.count == 0)
            continue;
        struct track_range range = track_range(&channel->track, period);
        if (range.value.low < range.value.high || range.open_share.low < range.open_share.high)
            return true;
        if (range.open_share.high == 0)
            break;
    }
    return false;
}

struct interval channel_range(const struct channel *channel, struct period period,
                              double fallback) {
    if (!has_own_value(channel) && channel->lent)
        channel = channel->lent;
    if (channel->track.count > 0)
        return track_range(&channel->track, period).value;
    double value = channel->has_plain ? channel->plain : fallback;
    return (struct interval){value, value};
}
