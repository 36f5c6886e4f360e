/* A surface as the search for contacts follows it through the frames. */
#ifndef GEOMETRY_CHECK_ACTOR_H
#define GEOMETRY_CHECK_ACTOR_H
#include "geometry/check/overlap.h"
#include "geometry/scene/shape.h"

/* The mesh of a reshaped object at one time. */
struct figure {
    struct shape shape;
    struct box_tree tree;
    double time;
};

/* Shared by all actors. Once a shape cannot be had, every reshaped one is absent. */
struct failure {
    bool has_failed;
    struct error *err;
};

/* Starts zeroed but for the first four fields. */
struct actor {
    const struct shot *shot;
    uint32_t object_index;
    const struct box_tree *tree; /* of its own mesh */
    struct failure *failure;
    bool is_moving, is_reshaped;
    struct solid now, before; /* at this frame and at the one before */
    struct interval swept[3];
    double travel; /* the farthest that a vertex went between them; 0 unless it deforms */
    struct figure figures[3];
    uint32_t turn; /* which of the first two holds `now` */
};

void actor_begin(struct actor *actor, double time);
void actor_advance(struct actor *actor, double time);
/* The solids that this gave for a reshaped actor all take on the mesh of the latest. For any other
 * actor it changes nothing, so threads may call it at once. */
struct solid actor_at(struct actor *actor, double time);
void actor_clear(struct actor *actor);
#endif
