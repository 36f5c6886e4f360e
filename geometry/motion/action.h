/* The timing of a `move`, `turn`, `resize` or `coloring`. */
#ifndef GEOMETRY_MOTION_ACTION_H
#define GEOMETRY_MOTION_ACTION_H
#include "geometry/motion/formula.h"
#include "geometry/motion/track.h"

struct action {
    double start, duration; /* the time one way */
    double cycle_count;
    bool is_pingpong;
    /* These map the share of the time to the share of the way: the formula if there is one, or else
     * the track if it has keys. */
    struct number vary_formula;
    struct track vary_track;
};

/* The share of the way, at a moment from the start on. NaN if the formula gives none. */
double action_progress(const struct action *action, struct moment moment);
/* Bounds it from that moment on. */
struct interval action_progress_range(const struct action *action, struct moment from);
#endif
