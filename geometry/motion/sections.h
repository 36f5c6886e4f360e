/* The looks that follow a `part` statement. */
#ifndef GEOMETRY_MOTION_SECTIONS_H
#define GEOMETRY_MOTION_SECTIONS_H
#include "geometry/motion/motion.h"

/* A list, which owns its motions and borrows its names. */
struct section {
    const char *name;
    struct place place;
    struct object_motion *motion; /* only its looks count */
    struct section *next;
};

/* Puts one with nothing set in front of `*list`. NULL if memory runs out. */
struct section *sections_add(struct section **list, const char *name, struct place place);
void sections_destroy(struct section *list);
/* Puts a finished copy of the section in front of `*list`, laid over `under`.
 * NULL if memory runs out. */
struct object_motion *sections_lay(struct section **list, const struct section *section,
                                   const struct object_motion *under);
#endif
