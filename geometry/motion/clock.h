/* Clocks, which shift, loop and scale the time. NULL is the world's clock. */
#ifndef GEOMETRY_MOTION_CLOCK_H
#define GEOMETRY_MOTION_CLOCK_H
#include "geometry/motion/formula.h"
#include "geometry/motion/moment.h"

/* ((t + offset) mod modulus) * scale, where t is the parent's time. */
struct clock {
    const struct clock *parent;
    struct number offset, scale;
    double modulus; /* 0 for none */
    const char *name;
    struct place place;
    const struct clock *earlier; /* in the movie's list of all its clocks */
};

/* From 0 up to the modulus. A time that rounding leaves just short of a whole loop gives 0. */
double clock_wrap(struct moment moment, double modulus);
/* Within MOTION_MAX_VALUE, whatever the formulae give. */
struct moment clock_moment(const struct clock *clock, struct moment world);
/* Holds every moment that the clock shows during the period. */
struct period clock_period(const struct clock *clock, struct period world);
/* Bounds what the clock's own formulae make of its parent's time, before any limit. */
struct interval clock_range(const struct clock *clock, struct period world);
/* When the clock would show `time` if it did not loop. Sets whether it follows a formula or
 * runs backwards, so that a later time may give an earlier result. */
double clock_world_time(const struct clock *clock, double time, bool *is_erratic);
#endif
