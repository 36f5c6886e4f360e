/* The form factors that one round of --watch leaves to the next, in a file that lives in memory. */
#ifndef RENDER_APP_FARM_FACTOR_STORE_H
#define RENDER_APP_FARM_FACTOR_STORE_H
#include "geometry/base/digest.h"
#include "render/integrators/options.h"

struct factor_store {
    int file; /* starts empty, and is emptied when it would pass the lighting's cap on memory */
    struct digest shapes;        /* of all that bears on them */
    struct lighting_store inner; /* which does the rest of the work */
};

/* Borrows the store. */
struct lighting_store factor_store_offer(struct factor_store *store);
#endif
