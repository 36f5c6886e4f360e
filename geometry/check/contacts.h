/* The frames in which one object passes through another. */
#ifndef GEOMETRY_CHECK_CONTACTS_H
#define GEOMETRY_CHECK_CONTACTS_H
#include "geometry/scene/shot.h"

struct contact {
    uint32_t mover,
        other; /* indices of objects; if both move, the first in the file is the mover */
    uint32_t first_frame, last_frame;
    bool is_between; /* it passed through after the first frame, and was clear by the last */
};

/* Starts zeroed. In the order of the movers, the others and the frames. The caller frees `items`.
 */
struct contacts {
    struct contact *items;
    size_t count, capacity;
};

/* Objects count while their surfaces cross, and while one that came from outside is within the
 * other. Two that only touch, or that never move against each other, do not, and nor do the parts
 * of one model. */
bool contacts_find(const struct shot *shot, struct contacts *contacts, struct error *err);
#endif
