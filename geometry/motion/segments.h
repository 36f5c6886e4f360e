/* Lays actions and interpolations on the channels of objects whose keys are finished. */
#ifndef GEOMETRY_MOTION_SEGMENTS_H
#define GEOMETRY_MOTION_SEGMENTS_H
#include "geometry/base/messages.h"
#include "geometry/motion/motion.h"

/* One action as a script gives it. */
struct cue {
    uint32_t object_index, order; /* the latter counts through the file */
    struct place place;
    enum attribute attribute;
    struct attribute_value value;
    const struct movie_object *target; /* lends the value instead; or NULL */
    bool is_relative;
    double speed;          /* sets the duration, if above 0 */
    struct action *action; /* must last as long as the movie */
    double turn;           /* when it is laid; set by segments_lay_cues */
};

/* Call for each of them before the object's motion is finished. All are false if memory runs out.
 */
bool segments_announce(struct object_motion *motion, enum attribute attribute);
/* In the order of the file. It holds from `start` on, and must last as long as the movie. */
bool segments_lay_interpolation(struct object_motion *motion, enum attribute attribute,
                                const struct interpolation *interpolation, double start);
/* Call once, after all interpolations are laid. Reorders the cues. */
bool segments_lay_cues(struct movie *movie, struct cue *cues, size_t count,
                       struct messages *messages);
#endif
