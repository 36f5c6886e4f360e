/* Shares the items 0, 1, 2... among workers in runs of neighbours. Each starts with an equal run.
 * One that has finished takes over the later half of the longest run left, so there are few jumps,
 * and a slow worker keeps nothing but the item in its hands. */
#ifndef RENDER_APP_FARM_RUNS_H
#define RENDER_APP_FARM_RUNS_H
#include <stdbool.h>
#include <stdint.h>

/* The items that a worker has yet to start. */
struct run {
    uint32_t next, end;
};

/* `runs` has one entry for each worker. */
void runs_divide(struct run *runs, uint32_t worker_count, uint32_t item_count);
/* False once every item has been taken. */
bool runs_take(struct run *runs, uint32_t worker_count, uint32_t worker_index, uint32_t *item);
#endif
