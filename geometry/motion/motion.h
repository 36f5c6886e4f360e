/* All that a script says about one object. The script reader fills it; poses only read it. */
#ifndef GEOMETRY_MOTION_MOTION_H
#define GEOMETRY_MOTION_MOTION_H
#include "geometry/motion/attribute.h"
#include "geometry/motion/channel.h"

struct object_motion {
    struct channel channels[ATTRIBUTE_COUNT][ATTRIBUTE_MAX_WIDTH];
    const struct object_motion *lender; /* the earlier object that is its prototype, or NULL */
    struct interval presence;
    struct interval key_times; /* empty if it has no keys */
    bool has_velocity;
    bool is_enabled, is_unlit;
};

/* Always present and enabled, with nothing set. NULL if memory runs out. */
struct object_motion *motion_create(void);
void motion_destroy(struct object_motion *motion); /* accepts NULL */
/* False if memory runs out. */
bool motion_add_key(struct object_motion *motion, enum attribute attribute, int component,
                    struct key key);
/* Call once, after the last key is added and the lender is finished, and before what follows. */
void motion_finish(struct object_motion *motion);

bool motion_is_present(const struct object_motion *motion, struct moment moment);
bool motion_appears_in(const struct object_motion *motion, struct period period);
bool motion_has(const struct object_motion *motion, enum attribute attribute);
/* Writes as many numbers as the attribute is wide. Colour and alpha can be partly open: read those
 * from their channels. */
void motion_evaluate(const struct object_motion *motion, enum attribute attribute,
                     struct moment moment, double *values);
bool motion_varies(const struct object_motion *motion, enum attribute attribute,
                   struct period period);
struct interval motion_range(const struct object_motion *motion, enum attribute attribute,
                             int component, struct period period);
/* The largest absolute value of any component. */
double motion_magnitude(const struct object_motion *motion, enum attribute attribute,
                        struct period period);
/* This never changes with time. */
bool motion_is_at_infinity(const struct object_motion *motion);
#endif
