/* An object's `play`, `morph` and `lamps`. Moments and periods are on its own clock. */
#ifndef GEOMETRY_MOTION_ACTING_H
#define GEOMETRY_MOTION_ACTING_H
#include "geometry/import/model/deformer.h"
#include "geometry/motion/channel.h"

struct playing {
    const char *clip_name; /* NULL unless it is said */
    struct place place;
    uint32_t clip;  /* once the file is read: an index, CLIP_ALL or CLIP_NONE */
    double seconds; /* and its length */
    struct number speed, start;
    bool is_once;
};

struct morph_setting {
    const char *name;
    struct place place;
    size_t number; /* from 1, if no morph has that name; else 0 */
    struct channel weight;
};

/* Starts zeroed. */
struct acting {
    struct playing playing;
    enum { LAMPS_UNSAID, LAMPS_ON, LAMPS_OFF } lamps;
    struct morph_setting *morphs;
    size_t morph_count, morph_capacity;
    const struct acting *lent; /* the nearest prototype that has morphs, or NULL */
};

void acting_clear(struct acting *acting);
/* Call once, after the clip is known and the lender, which may be NULL, is finished. */
void acting_finish(struct acting *acting, const struct acting *lender, enum curve curve);

struct clip_time acting_clip_time(const struct acting *acting, struct moment moment);
/* The clip whose time may differ within the period, or CLIP_NONE. */
uint32_t acting_running_clip(const struct acting *acting, struct period period);
/* Whether the clip starts over within the period, which is short. */
bool acting_loops_in(const struct acting *acting, struct period period);
/* Leaves the weight as it is unless the script sets that of the morph. Places count from 0. */
void acting_weigh_morph(const struct acting *acting, struct moment moment, const char *name,
                        size_t place, double *weight);
#endif
