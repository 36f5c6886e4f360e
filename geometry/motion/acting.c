#include "geometry/motion/acting.h"

#include <float.h>
#include <strings.h>

#include "geometry/motion/clock.h"

/* A clip's length is a float, and a frame that is meant to meet its end may fall this share short.
 */
#define LENGTH_ROUNDING (2 * FLT_EPSILON)

void acting_clear(struct acting *acting) {
    for (size_t index = 0; index < acting->morph_count; index++)
        channel_clear(&acting->morphs[index].weight);
    free(acting->morphs);
}

void acting_finish(struct acting *acting, const struct acting *lender, enum curve curve) {
    for (size_t index = 0; index < acting->morph_count; index++)
        track_finish(&acting->morphs[index].weight.track, curve);
    if (!lender)
        return;
    if (!acting->playing.clip_name)
        acting->playing = lender->playing;
    if (acting->lamps == LAMPS_UNSAID)
        acting->lamps = lender->lamps;
    acting->lent = lender->morph_count > 0 ? lender : lender->lent;
}

/* Since it started, and negative if it runs backward. */
static double seconds_played(const struct playing *playing, double time) {
    double elapsed = fmax(time - number_at(playing->start, time), 0);
    return interval_clamp(MOTION_ANY_VALUE, elapsed * number_at(playing->speed, time));
}

struct clip_time acting_clip_time(const struct acting *acting, struct moment moment) {
    const struct playing *playing = &acting->playing;
    if (!playing->clip_name)
        return (struct clip_time){CLIP_NONE, 0};
    double seconds = seconds_played(playing, moment.time);
    if (playing->is_once || playing->seconds == 0)
        seconds += number_at(playing->speed, moment.time) < 0 ? playing->seconds : 0;
    else
        seconds =
            clock_wrap((struct moment){seconds, fabs(seconds) * LENGTH_ROUNDING}, playing->seconds);
    return (struct clip_time){playing->clip, seconds};
}

uint32_t acting_running_clip(const struct acting *acting, struct period period) {
    const struct playing *playing = &acting->playing;
    bool is_stopped = !playing->speed.formula && playing->speed.value == 0;
    return !playing->clip_name || is_stopped || period_is_instant(period) ? CLIP_NONE
                                                                          : playing->clip;
}

bool acting_loops_in(const struct acting *acting, struct period period) {
    const struct playing *playing = &acting->playing;
    double played =
        seconds_played(playing, period.end.time) - seconds_played(playing, period.start.time);
    double shown = acting_clip_time(acting, period.end).seconds -
                   acting_clip_time(acting, period.start).seconds;
    return playing->clip_name && !playing->is_once && fabs(played - shown) > playing->seconds / 2;
}

void acting_weigh_morph(const struct acting *acting, struct moment moment, const char *name,
                        size_t place, double *weight) {
    for (; acting; acting = acting->lent)
        for (size_t index = 0; index < acting->morph_count; index++) {
            const struct morph_setting *setting = &acting->morphs[index];
            if (setting->number > 0 ? setting->number == place + 1
                                    : strcasecmp(setting->name, name) == 0) {
                *weight = interval_clamp(MOTION_ANY_VALUE,
                                         channel_sample(&setting->weight, moment).value);
                return;
            }
        }
}
