/* An object's `focus NAME` statements: a sharp plane that follows other objects. */
#ifndef GEOMETRY_MOTION_FOCUSING_H
#define GEOMETRY_MOTION_FOCUSING_H
#include "geometry/motion/channel.h"

struct focus_mark {
    uint32_t target_index; /* among the movie's objects */
    uint32_t key_order;    /* of its key among those of the distance, which holds 0 for it */
    struct track weight;   /* 1 at that key and 0 at the others */
};

/* Starts zeroed. */
struct focusing {
    bool has_plain; /* the plain distance is that of an object */
    uint32_t plain_target_index;
    struct focus_mark *marks;
    size_t mark_count, mark_capacity;
};

void focusing_clear(struct focusing *focusing);
/* Call once, when the distance is finished but before it borrows. The lender may be NULL. False if
 * memory runs out. */
bool focusing_finish(struct focusing *focusing, const struct channel *distance,
                     const struct focusing *lender);
#endif
