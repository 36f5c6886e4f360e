/* Times, with the rounding that they may carry. */
#ifndef GEOMETRY_MOTION_MOMENT_H
#define GEOMETRY_MOTION_MOMENT_H
#include "geometry/base/interval.h"

/* The largest coordinate, angle, time or light. A product of three still fits a float. */
#define MOTION_MAX_VALUE 1e12
#define MOTION_ANY_VALUE ((struct interval){-MOTION_MAX_VALUE, MOTION_MAX_VALUE})

/* A time, and how near to it a key must be to count as on it. */
struct moment {
    double time, tolerance;
};

struct period {
    struct moment start, end;
};

static inline bool moment_has_reached(struct moment moment, double time) {
    return time <= moment.time + moment.tolerance;
}

static inline struct interval period_times(struct period period) {
    return (struct interval){period.start.time, period.end.time};
}

static inline bool period_is_instant(struct period period) {
    return period.start.time == period.end.time;
}
#endif
