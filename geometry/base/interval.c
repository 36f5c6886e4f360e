#include "geometry/base/interval.h"

#include <math.h>

struct interval interval_empty(void) {
    return (struct interval){HUGE_VAL, -HUGE_VAL};
}

struct interval interval_unknown(void) {
    return (struct interval){-HUGE_VAL, HUGE_VAL};
}

struct interval interval_of(double value) {
    return isfinite(value) ? (struct interval){value, value} : interval_unknown();
}

bool interval_is_finite(struct interval interval) {
    return isfinite(interval.low) && isfinite(interval.high);
}

void interval_include(struct interval *interval, double value) {
    interval->low = value < interval->low ? value : interval->low;
    interval->high = value > interval->high ? value : interval->high;
}

struct interval interval_join(struct interval a, struct interval b) {
    return (struct interval){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

struct interval interval_add(struct interval a, struct interval b) {
    return interval_join(interval_of(a.low + b.low), interval_of(a.high + b.high));
}

struct interval interval_multiply(struct interval a, struct interval b) {
    return interval_join(interval_join(interval_of(a.low * b.low), interval_of(a.low * b.high)),
                         interval_join(interval_of(a.high * b.low), interval_of(a.high * b.high)));
}

double interval_magnitude(struct interval interval) {
    return fmax(fabs(interval.low), fabs(interval.high));
}

/* Adding 0 turns -0 into 0, so that equal numbers have equal bits. */
double interval_clamp(struct interval interval, double value) {
    value = isnan(value) ? 0 : value + 0.0;
    return value < interval.low ? interval.low : value > interval.high ? interval.high : value;
}
