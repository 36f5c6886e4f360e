#include "geometry/motion/action.h"

#include <math.h>

static double leg_count(const struct action *action) {
    return action->is_pingpong ? 2 * action->cycle_count : action->cycle_count;
}

/* How many times the way has been gone, either way. */
static double legs_done(const struct action *action, struct moment moment) {
    if (action->duration == 0)
        return leg_count(action);
    double legs = (moment.time - action->start) / action->duration;
    if (fabs(legs - round(legs)) * action->duration <= moment.tolerance)
        legs = round(legs);
    return interval_clamp((struct interval){0, leg_count(action)}, legs);
}

double action_progress(const struct action *action, struct moment moment) {
    double legs = legs_done(action, moment), share = legs - floor(legs);
    if (action->is_pingpong && fmod(legs, 2) >= 1)
        share = 1 - share;
    else if (!action->is_pingpong && share == 0 && legs > 0 && legs == leg_count(action))
        share = 1;
    if (action->vary_formula.formula)
        return number_at(action->vary_formula, share);
    return action->vary_track.count
               ? track_sample(&action->vary_track, (struct moment){share, 0}).value
               : share;
}

struct interval action_progress_range(const struct action *action, struct moment from) {
    const struct period whole_way = {{0, 0}, {1, 0}};
    if (legs_done(action, from) == leg_count(action))
        return interval_of(action_progress(action, from));
    if (action->vary_formula.formula)
        return number_range(action->vary_formula, period_times(whole_way));
    return action->vary_track.count ? track_range(&action->vary_track, whole_way).value
                                    : period_times(whole_way);
}
