/* The movie's span of time. */
#ifndef GEOMETRY_MOTION_TIMELINE_H
#define GEOMETRY_MOTION_TIMELINE_H
#include "geometry/motion/movie.h"
#include "geometry/motion/track.h"

/* The span of a movie that has no `time` statement. */
struct interval timeline_span_of_keys(const struct movie *movie);
/* The time, with the rounding that a frame's time may carry. */
struct moment timeline_moment(const struct movie *movie, double time);
struct period timeline_period(const struct movie *movie);
/* Half of the time for which the shutter is open. */
double timeline_half_shutter(const struct movie *movie);
/* The period, and as far beyond its ends as the shutter is open. */
struct period timeline_exposed_period(const struct movie *movie);
/* For asking what is present: things go on moving beyond the movie's ends, but none comes or goes
 * while the shutter is open there. */
struct moment timeline_held_moment(const struct movie *movie, double time);
#endif
