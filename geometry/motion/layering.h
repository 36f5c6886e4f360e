/* An object's `map` statements. Times are on its clock. */
#ifndef GEOMETRY_MOTION_LAYERING_H
#define GEOMETRY_MOTION_LAYERING_H
#include "geometry/motion/formula.h"
#include "geometry/motion/moment.h"
#include "geometry/texture/layer.h"

enum {
    LAYER_TILE = 0,
    LAYER_AT = 2,
    LAYER_ANGLE = 4,
    LAYER_MIX = 5,
    LAYER_COLORS = 6,
    LAYER_NUMBER_COUNT = 12
};

struct layer_plan {
    enum layer_kind kind;
    const struct texture *texture; /* borrowed from the movie; as in struct layer */
    enum layer_pattern pattern;
    double order;
    struct number numbers[LAYER_NUMBER_COUNT];
};

/* Starts zeroed. Lowest order first; of equal orders, the first added. */
struct layering {
    uint32_t count;
    const struct layer_plan *plans[MOST_LAYERS_OF_MAPS];
};

/* Borrows the plan. False if there is no room for it. */
bool layering_add(struct layering *layering, const struct layer_plan *plan);
bool layering_has(const struct layering *layering, enum layer_kind kind);
bool layering_has_text(const struct layering *layering);
/* `stretch` is how many times as long a unit of U is on the surface as one of V. */
void layering_pose(const struct layering *layering, double time, float stretch,
                   struct layers *layers);
/* The flags of enum object_change that it causes. */
unsigned layering_changes(const struct layering *layering, struct period period);
#endif
