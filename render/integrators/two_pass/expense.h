/* What the threads of one parallel task spent, shared out among the stages. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_EXPENSE_H
#define RENDER_INTEGRATORS_TWO_PASS_EXPENSE_H
#include "radiosity/elements/state.h"

struct expense {
    struct statistics statistics;
    double start, thread_seconds;
    bool is_out_of_memory;
};

struct expense expense_open(void);
/* Each thread calls this once, when it has no more work. */
void expense_report(struct expense *expense, const struct lighting_reader *reader);
/* Adds it to the totals. Fails if any thread ran out of memory. */
bool expense_close(struct expense *expense, struct statistics *totals, struct error *err);
#endif
