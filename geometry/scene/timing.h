/* What part of the shot a posed scene stands for, and the poses that go with that. */
#ifndef GEOMETRY_SCENE_TIMING_H
#define GEOMETRY_SCENE_TIMING_H
#include "geometry/scene/shot.h"

struct timing {
    double time;           /* at which everything stands */
    struct interval sweep; /* over which rays with a time of their own see things move */
    /* Light adds up, so colours and the strengths of lamps and sky are their means over this. A
     * flash or a fade then needs no other instant. */
    struct interval mean;
};

static inline struct timing timing_of_instant(double time) {
    return (struct timing){time, {time, time}, {time, time}};
}

static inline struct timing timing_over(double time, struct interval span) {
    return (struct timing){time, span, span};
}

static inline bool timing_equal(const struct timing *first, const struct timing *second) {
    return first->time == second->time && first->sweep.low == second->sweep.low &&
           first->sweep.high == second->sweep.high && first->mean.low == second->mean.low &&
           first->mean.high == second->mean.high;
}

/* The time that lies this share of the way through the span. */
static inline double timing_within(struct interval span, double share) {
    return fmin(span.low + (span.high - span.low) * share, span.high);
}

/* Part `index` of `count` equal ones. */
static inline struct interval timing_slice(struct interval span, uint32_t index, uint32_t count) {
    return (struct interval){timing_within(span, (double)index / count),
                             timing_within(span, (index + 1.0) / count)};
}

/* Whether its light or colour may change, if only because it is a lamp that comes or goes. */
bool timing_may_fade(const struct shot *shot, uint32_t object_index, const struct look *look);
/* A lamp that is there for only a part of the span is there throughout, and dimmer. */
struct object_pose timing_pose_object(const struct shot *shot, uint32_t object_index,
                                      const struct timing *timing);
struct atmosphere timing_atmosphere(const struct shot *shot, const struct timing *timing);
#endif
