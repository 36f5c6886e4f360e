/* What the ranks find out about each other before they start. */
#ifndef RENDER_APP_FARM_ROLL_CALL_H
#define RENDER_APP_FARM_ROLL_CALL_H
#include "geometry/base/messages.h"
#include "render/app/farm/fingerprint.h"
#include "render/app/farm/ranks.h"

/* Every rank calls this. The first gets warnings of ranks that have another fingerprint, and of
 * ranks that are bound to one core. All learn whether they `are_alike` in fingerprint. Unless the
 * user has chosen the count of threads, ranks that share cores divide them. False if memory runs
 * out, after which this rank must exit. */
bool roll_call_take(struct ranks *ranks, const json_t *fingerprint, bool has_chosen_threads,
                    bool *are_alike, struct messages *messages, struct error *err);
#endif
