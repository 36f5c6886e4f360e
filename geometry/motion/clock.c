#include "geometry/motion/clock.h"

#include <float.h>
#include <math.h>

double clock_wrap(struct moment moment, double modulus) {
    double rest = operation_apply(OPERATION_MODULO, moment.time, modulus);
    return modulus - rest <= moment.tolerance ? 0 : rest;
}

/* Tolerances do not follow the time, so that a period has one for all its moments. */
static double shifted_tolerance(const struct clock *clock, double tolerance) {
    return tolerance + 4 * DBL_EPSILON * (fabs(clock->offset.value) + clock->modulus);
}

static struct moment limit(const struct clock *clock, double time, double tolerance) {
    double scale = clock->scale.formula ? 1 : fabs(clock->scale.value);
    return (struct moment){interval_clamp(MOTION_ANY_VALUE, time),
                           fmin(shifted_tolerance(clock, tolerance) * scale, 1)};
}

static double tick(const struct clock *clock, struct moment outer) {
    struct moment shifted = {outer.time + number_at(clock->offset, outer.time),
                             shifted_tolerance(clock, outer.tolerance)};
    return (clock->modulus > 0 ? clock_wrap(shifted, clock->modulus) : shifted.time) *
           number_at(clock->scale, outer.time);
}

struct moment clock_moment(const struct clock *clock, struct moment world) {
    if (!clock)
        return world;
    struct moment outer = clock_moment(clock->parent, world);
    return limit(clock, tick(clock, outer), outer.tolerance);
}

static struct interval wrap_range(struct interval times, double tolerance, double modulus) {
    struct interval wrapped = {clock_wrap((struct moment){times.low, tolerance}, modulus),
                               clock_wrap((struct moment){times.high, tolerance}, modulus)};
    bool is_one_loop =
        times.high - times.low < modulus - 2 * tolerance && wrapped.low <= wrapped.high;
    return is_one_loop ? wrapped : (struct interval){0, modulus};
}

static struct interval tick_range(const struct clock *clock, struct period outer) {
    if (period_is_instant(outer))
        return interval_of(tick(clock, outer.start));
    struct interval times = period_times(outer);
    struct interval shifted = interval_add(times, number_range(clock->offset, times));
    if (clock->modulus > 0 && interval_is_finite(shifted))
        shifted =
            wrap_range(shifted, shifted_tolerance(clock, outer.start.tolerance), clock->modulus);
    return interval_multiply(shifted, number_range(clock->scale, times));
}

struct period clock_period(const struct clock *clock, struct period world) {
    if (!clock)
        return world;
    struct period outer = clock_period(clock->parent, world);
    struct interval times = tick_range(clock, outer);
    return (struct period){limit(clock, times.low, outer.start.tolerance),
                           limit(clock, times.high, outer.end.tolerance)};
}

struct interval clock_range(const struct clock *clock, struct period world) {
    return tick_range(clock, clock_period(clock->parent, world));
}

double clock_world_time(const struct clock *clock, double time, bool *is_erratic) {
    bool is_reversed = false;
    for (*is_erratic = false; clock; clock = clock->parent) {
        double scale = number_at(clock->scale, time);
        is_reversed ^= scale < 0;
        *is_erratic |=
            clock->scale.formula || clock->offset.formula || (is_reversed && !clock->parent);
        time = interval_clamp(MOTION_ANY_VALUE,
                              (scale != 0 ? time / scale : time) - number_at(clock->offset, time));
    }
    return time;
}
