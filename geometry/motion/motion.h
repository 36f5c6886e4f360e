/* All that a script says about one object. The script reader fills it; poses only read it.
 * Moments and periods here are on the object's own clock. */
#ifndef GEOMETRY_MOTION_MOTION_H
#define GEOMETRY_MOTION_MOTION_H
#include "geometry/motion/acting.h"
#include "geometry/motion/annotations.h"
#include "geometry/motion/channel.h"
#include "geometry/motion/clock.h"
#include "geometry/motion/focusing.h"
#include "geometry/motion/layering.h"
#include "geometry/motion/movie.h"

struct section;

struct object_motion {
    struct channel *channels[ATTRIBUTE_COUNT]; /* each a run as wide as its attribute, or NULL */
    struct layering layering;
    struct shading shading;
    struct acting acting;
    struct focusing focusing;
    struct section *sections;           /* owned: its `part` statements, in order */
    const struct profile *profile;      /* of `ies`, or NULL */
    const struct object_motion *lender; /* the earlier object that is its prototype, or NULL */
    const struct movie_object *parent;  /* or NULL */
    const struct movie_object *target;  /* of its `lookat`, or NULL */
    struct place parent_place, lookat_place;
    const struct clock *clock;
    struct interval presence;
    struct interval key_times; /* empty if it has no keys */
    enum curve curve;
    double crease_degrees; /* of `smooth`, or -1 */
    enum { UP_UNSAID, UP_Y, UP_Z } up;
    bool faces_viewer, has_velocity, is_enabled, is_unlit, is_thin;
    unsigned visibility; /* of enum visibility */
    bool has_parts;      /* once it is finished: it or a prototype has sections */
    bool is_lender;      /* a later object has it as its prototype */
    /* Whether, during the movie, its pivot moves in the world, and whether it turns or is scaled.
     */
    bool shifts, turns;
};

/* Always present and enabled, with nothing set. NULL if memory runs out. */
struct object_motion *motion_create(void);
void motion_destroy(struct object_motion *motion); /* accepts NULL */
/* The channel, to be filled. NULL if memory runs out. */
struct channel *motion_open_channel(struct object_motion *motion, enum attribute attribute,
                                    int component);
/* These three are false if memory runs out. */
bool motion_set_plain(struct object_motion *motion, enum attribute attribute, int component,
                      struct number number);
bool motion_add_key(struct object_motion *motion, enum attribute attribute, int component,
                    struct key key);
/* Call once, after the last key is added and the lender is finished, and before what follows. */
bool motion_finish(struct object_motion *motion);

/* An empty one if nothing sets the attribute. */
const struct channel *motion_channel(const struct object_motion *motion, enum attribute attribute,
                                     int component);
bool motion_is_present(const struct object_motion *motion, struct moment moment);
bool motion_appears_in(const struct object_motion *motion, struct period period);
bool motion_has(const struct object_motion *motion, enum attribute attribute);
/* Which of `metal`, `ior` and `map metal` it has, or NULL. */
const char *motion_metal_keyword(const struct object_motion *motion);
/* Whether its statements make it glTF's metal-roughness material. */
bool motion_is_metal_rough(const struct object_motion *motion);
/* Writes as many numbers as the attribute is wide, each within its allowed range or else the
 * fallback. Colour and alpha can be partly open: read those from their channels. */
void motion_evaluate(const struct object_motion *motion, enum attribute attribute,
                     struct moment moment, double *values);
/* False guarantees that all samples of the period have the same bits. */
bool motion_varies(const struct object_motion *motion, enum attribute attribute,
                   struct period period);
/* Whether its `light` may be other than black. */
bool motion_may_emit(const struct object_motion *motion, struct period period);
/* This never changes with time. */
bool motion_is_at_infinity(const struct object_motion *motion);
#endif
