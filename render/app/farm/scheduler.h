/* Hands out numbered jobs, such as frames, to ranks as they become free. The first rank keeps the
 * list and renders like any other: a thread that mostly sleeps answers the rest. While a scheduler
 * exists, it alone uses `ranks`. */
#ifndef RENDER_APP_FARM_SCHEDULER_H
#define RENDER_APP_FARM_SCHEDULER_H
#include "render/app/farm/ranks.h"

/* Only those of the first rank are used. */
struct scheduler_options {
    const uint32_t *jobs; /* borrowed; none is 0 */
    uint32_t job_count;
    /* For each job that any rank has done; from either thread, but one call at a time. May be NULL.
     */
    void (*on_done)(void *context, uint32_t job);
    void *context;
};

struct scheduler;

/* On failure fills err and returns NULL. */
struct scheduler *scheduler_create(struct ranks *ranks, struct scheduler_options options,
                                   struct error *err);
/* Reports that this rank has done its job, and gives its next one. It gives 0 when none is
 * left: on the first rank, not before the others have been told so too. */
uint32_t scheduler_next(struct scheduler *scheduler);
void scheduler_destroy(struct scheduler *scheduler); /* accepts NULL */
#endif
