/* The processes of one mpirun or srun. Every MPI call is behind this module.
 * A NULL `ranks` stands for one process on its own, so callers need no second path.
 * Any thread may call, but only one at a time. A failure of MPI itself ends the job. */
#ifndef RENDER_APP_FARM_RANKS_H
#define RENDER_APP_FARM_RANKS_H
#include <stdint.h>

#include "geometry/base/error.h"

struct ranks;

/* At most once in a process. From here until ranks_leave, a process that exits ends the whole job
 * with its status, so that no rank waits for one that has failed.
 * Fills err and returns NULL if this build has no MPI. */
struct ranks *ranks_join(struct error *err);
uint32_t ranks_index(const struct ranks *ranks);
uint32_t ranks_count(const struct ranks *ranks);

/* Every rank calls each of these, in the same order and with the same size, which is under 2 GiB.
 * A rank that has to wait long sleeps. */

/* Overwrites `bytes` with those of the first rank. */
void ranks_broadcast(struct ranks *ranks, void *bytes, size_t size);
/* `all` takes the `size` bytes of each rank, in their order. */
void ranks_all_gather(struct ranks *ranks, const void *own, size_t size, void *all);
/* Each gets the bitwise OR of the bytes of all. Here alone the size may be any. */
void ranks_merge(struct ranks *ranks, void *bytes, size_t size);
/* The ranks that give the same number, as a set of their own, which lasts as long as `ranks`. At
 * most once. */
struct ranks *ranks_split(struct ranks *ranks, uint32_t number);
/* The lowest rank for which `holds` is true, or else the count of ranks. */
uint32_t ranks_first_where(struct ranks *ranks, bool holds);
/* Waits for the others, and frees `ranks`. */
void ranks_leave(struct ranks *ranks);

/* Questions to the first rank, which answers each with a number. */

/* On any other rank: waits for the answer. */
uint32_t ranks_ask(struct ranks *ranks);
/* On the first rank: false if nobody is asking, after a short sleep. */
bool ranks_take_question(struct ranks *ranks, uint32_t *asker_index);
void ranks_answer(struct ranks *ranks, uint32_t asker_index, uint32_t answer);
#endif
