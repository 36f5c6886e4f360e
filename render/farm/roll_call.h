/* What the ranks find out about each other before they start. */
#ifndef RENDER_FARM_ROLL_CALL_H
#define RENDER_FARM_ROLL_CALL_H
#include "geometry/base/messages.h"
#include "render/farm/ranks.h"
#include "render/farm/recipe.h"

/* Every rank calls this. The first gets warnings of ranks that have another recipe, and of ranks
 * that are bound to one core. All learn whether they `are_alike` in recipe. Unless the user has
 * chosen the count of threads, ranks that share cores divide them. False if memory runs out, after
 * which this rank must exit. */
bool roll_call_take(struct ranks *ranks, const json_t *recipe, bool has_chosen_threads,
                    bool *are_alike, struct messages *messages, struct error *err);
#endif
