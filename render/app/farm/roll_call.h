/* What the ranks find out about each other before they start. */
#ifndef RENDER_APP_FARM_ROLL_CALL_H
#define RENDER_APP_FARM_ROLL_CALL_H
#include "geometry/base/messages.h"
#include "render/app/farm/fingerprint.h"
#include "render/app/farm/ranks.h"

struct roll_call {
    bool are_alike;       /* all ranks have the same fingerprint */
    uint32_t local_count; /* of the ranks on this machine, this one too */
};

/* Every rank calls this. The first gets warnings of ranks that have another fingerprint, and of
 * ranks that are bound to one core. Unless the
 * user has chosen the count of threads, ranks that share cores divide them. False if memory runs
 * out, after which this rank must exit. */
bool roll_call_take(struct ranks *ranks, const json_t *fingerprint, bool has_chosen_threads,
                    struct roll_call *result, struct messages *messages, struct error *err);
#endif
