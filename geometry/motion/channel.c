#include "geometry/motion/channel.h"

#include <math.h>
#include <stdlib.h>

static const struct sample nothing = {0, 1};

void channel_clear(struct channel *channel) {
    track_clear(&channel->track);
    free(channel->actions.items);
    free(channel->interpolations.items);
}

static bool has_own_value(const struct channel *channel) {
    return channel->has_plain || channel->track.count > 0 || channel->is_driven;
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

static size_t count_started(const struct segments *segments, struct moment moment) {
    size_t started = 0;
    for (size_t step = segments->count; step > 0; step /= 2)
        while (started + step <= segments->count &&
               moment_has_reached(moment, segments->items[started + step - 1].start))
            started += step;
    return started;
}

static const struct segment *find_segment(const struct segments *segments, struct moment moment) {
    size_t started = count_started(segments, moment);
    return started ? &segments->items[started - 1] : NULL;
}

static struct sample segment_sample(const struct segment *segment, struct moment moment) {
    if (segment->interpolation)
        return (struct sample){interpolation_sample(segment->interpolation, segment->part, moment),
                               0};
    double progress = action_progress(segment->action, moment);
    struct sample from = segment->from, to = segment->to;
    if (progress == 1)
        return to;
    return (struct sample){from.value + (to.value - from.value) * progress,
                           from.open_share + (to.open_share - from.open_share) * progress};
}

static struct sample lay_over(struct sample upper, struct sample lower) {
    return (struct sample){upper.value + upper.open_share * lower.value,
                           upper.open_share * lower.open_share};
}

/* An action holds the whole value at its start, so nothing shows through it. */
struct sample channel_sample_actions(const struct channel *channel, struct moment moment) {
    const struct segment *segment = find_segment(&channel->actions, moment);
    if (segment)
        return segment_sample(segment, moment);
    struct sample sample = channel->track.count ? track_sample(&channel->track, moment) : nothing;
    if (sample.open_share == 0)
        return sample;
    if (channel->has_plain)
        return lay_over(sample, (struct sample){number_at(channel->plain, moment.time), 0});
    return channel->lent ? lay_over(sample, channel_sample(channel->lent, moment)) : sample;
}

struct sample channel_sample(const struct channel *channel, struct moment moment) {
    const struct segment *segment = find_segment(&channel->interpolations, moment);
    return segment ? segment_sample(segment, moment) : channel_sample_actions(channel, moment);
}

static struct interval blend_range(double from, double to, struct interval progress) {
    struct interval range =
        interval_add(interval_of(from), interval_multiply(interval_of(to - from), progress));
    if (progress.low == 1 && progress.high == 1)
        return interval_of(to);
    return progress.low <= 1 && progress.high >= 1 ? interval_join(range, interval_of(to)) : range;
}

static struct track_range segment_range(const struct segment *segment, struct period period) {
    if (segment->interpolation)
        return (struct track_range){
            interpolation_range(segment->interpolation, segment->part, period), interval_of(0)};
    struct interval progress = action_progress_range(segment->action, period.start);
    return (struct track_range){
        blend_range(segment->from.value, segment->to.value, progress),
        blend_range(segment->from.open_share, segment->to.open_share, progress)};
}

static void include_range(struct track_range *whole, struct track_range part) {
    whole->value = interval_join(whole->value, part.value);
    whole->open_share = interval_join(whole->open_share, part.open_share);
}

/* Returns whether they cover the whole period. If not, shortens it to the part before them. */
static bool include_segments(struct track_range *range, const struct segments *segments,
                             struct period *period) {
    size_t first = count_started(segments, period->start),
           end = count_started(segments, period->end);
    for (size_t index = first ? first - 1 : 0; index < end; index++)
        include_range(range, segment_range(&segments->items[index], *period));
    if (first == 0 && end > 0)
        period->end.time = fmin(period->end.time, segments->items[0].start);
    return first > 0;
}

static struct track_range range_under_actions(const struct channel *channel, struct period period) {
    struct track_range upper = {{0, 0}, {1, 1}};
    if (channel->track.count > 0)
        upper = track_range(&channel->track, period);
    if (upper.open_share.high == 0 || (!channel->has_plain && !channel->lent))
        return upper;
    struct track_range lower =
        channel->has_plain
            ? (struct track_range){number_range(channel->plain, period_times(period)), {0, 0}}
            : channel_range(channel->lent, period);
    return (struct track_range){
        interval_add(upper.value, interval_multiply(upper.open_share, lower.value)),
        interval_multiply(upper.open_share, lower.open_share)};
}

struct track_range channel_range(const struct channel *channel, struct period period) {
    if (period_is_instant(period)) {
        struct sample sample = channel_sample(channel, period.start);
        return (struct track_range){interval_of(sample.value), interval_of(sample.open_share)};
    }
    struct track_range range = {interval_empty(), interval_empty()};
    if (!include_segments(&range, &channel->interpolations, &period) &&
        !include_segments(&range, &channel->actions, &period))
        include_range(&range, range_under_actions(channel, period));
    return range;
}

const struct formula *channel_formula(const struct channel *channel, struct moment moment) {
    for (; channel && !find_segment(&channel->interpolations, moment); channel = channel->lent) {
        const struct segment *segment = find_segment(&channel->actions, moment);
        if (segment)
            return segment->action->vary_formula.formula;
        if (track_sample(&channel->track, moment).open_share == 0)
            break;
        if (channel->has_plain)
            return channel->plain.formula;
    }
    return NULL;
}
