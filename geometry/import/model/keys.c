#include "geometry/import/model/keys.h"

#include <float.h>

/* A key's time is a float, and a frame's time that is meant to meet it may fall this share short.
 */
#define TIME_ROUNDING (2 * FLT_EPSILON)
/* The sine of an arc that a straight line follows to within the precision of a float. */
#define SHORTEST_ARC 1e-4

enum { SLOPE_IN = -1, SLOPE_OUT = 1 };

static const float *value_of(const struct asset_channel *channel, size_t key) {
    return channel->values +
           (channel->interpolation == KEYS_CUBIC ? 3 * key + 1 : key) * channel->width;
}

uint32_t keys_find(const struct asset_channel *channel, double seconds) {
    uint32_t low = 0, high = channel->key_count;
    seconds += fabs(seconds) * TIME_ROUNDING;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(channel->times[middle] <= seconds ? &low : &high) = middle;
    }
    return low;
}

static void blend_on_arc(const float *from, const float *to, double share, double values[4]) {
    double dot = 0, squares[2] = {0, 0};
    for (int part = 0; part < 4; part++) {
        dot += (double)from[part] * to[part];
        squares[0] += (double)from[part] * from[part];
        squares[1] += (double)to[part] * to[part];
    }
    double angle = acos(fmin(fabs(dot) / sqrt(squares[0] * squares[1]), 1));
    bool is_short = sin(angle) < SHORTEST_ARC;
    double first = is_short ? 1 - share : sin((1 - share) * angle) / sin(angle);
    double second = copysign(is_short ? share : sin(share * angle) / sin(angle), dot);
    for (int part = 0; part < 4; part++)
        values[part] = first * from[part] + second * to[part];
}

static double hermite(const float *from, const float *to, size_t width, double share, double span) {
    double leaving = from[SLOPE_OUT * (ptrdiff_t)width], arriving = to[SLOPE_IN * (ptrdiff_t)width];
    return *from + ((double)*to - *from) * share * share * (3 - 2 * share) +
           span * share * (share - 1) * ((share - 1) * leaving + share * arriving);
}

void keys_sample(const struct asset_channel *channel, double seconds, double *values,
                 size_t count) {
    uint32_t key = keys_find(channel, seconds);
    const float *from = value_of(channel, key);
    if (channel->interpolation == KEYS_STEP || key + 1 == channel->key_count ||
        !(seconds > channel->times[key])) {
        for (size_t part = 0; part < count; part++)
            values[part] = from[part];
        return;
    }
    const float *to = value_of(channel, key + 1);
    double span = (double)channel->times[key + 1] - channel->times[key];
    double share = (seconds - channel->times[key]) / span;
    if (channel->interpolation == KEYS_LINEAR && channel->target == TARGET_ROTATION) {
        blend_on_arc(from, to, share, values);
        return;
    }
    for (size_t part = 0; part < count; part++)
        values[part] = channel->interpolation == KEYS_CUBIC
                           ? hermite(from + part, to + part, channel->width, share, span)
                           : from[part] + ((double)to[part] - from[part]) * share;
}

bool keys_are_constant(const struct asset_channel *channel) {
    ptrdiff_t width = channel->width;
    for (size_t key = 1; key < channel->key_count; key++) {
        const float *from = value_of(channel, key - 1), *to = value_of(channel, key);
        for (ptrdiff_t part = 0; part < width; part++)
            if (from[part] != to[part] ||
                (channel->interpolation == KEYS_CUBIC &&
                 (from[part + SLOPE_OUT * width] != 0 || to[part + SLOPE_IN * width] != 0)))
                return false;
    }
    return true;
}

bool keys_jump(const struct asset_channel *channel, double from, double to) {
    uint32_t last = keys_find(channel, fmax(from, to));
    for (uint32_t key = keys_find(channel, fmin(from, to)); key < last; key++)
        if (channel->interpolation == KEYS_STEP || channel->times[key] == channel->times[key + 1])
            return true;
    return false;
}
