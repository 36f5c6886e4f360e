#include "render/integrators/two_pass/expense.h"

struct expense expense_open(void) {
    return (struct expense){.start = statistics_clock()};
}

void expense_report(struct expense *expense, const struct lighting_reader *reader) {
    double seconds = statistics_clock() - expense->start;
#pragma omp critical(patchlight_expense)
    {
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            expense->statistics.seconds[stage] += reader->statistics.seconds[stage];
            expense->statistics.ray_count[stage] += reader->statistics.ray_count[stage];
        }
        expense->statistics.element_count += reader->statistics.element_count;
        expense->thread_seconds += seconds;
        expense->is_out_of_memory |= reader->is_out_of_memory;
        reader_report_elements(reader);
    }
}

bool expense_close(struct expense *expense, struct statistics *totals, struct error *err) {
    double wall_share = expense->thread_seconds > 0
                            ? (statistics_clock() - expense->start) / expense->thread_seconds
                            : 0;
    double *seconds = expense->statistics.seconds;
    seconds[STAGE_PIXELS] = expense->thread_seconds - seconds[STAGE_ELEMENTS] -
                            seconds[STAGE_SHADOWS] - seconds[STAGE_GLOSS];
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        totals->seconds[stage] += seconds[stage] * wall_share;
        totals->ray_count[stage] += expense->statistics.ray_count[stage];
    }
    totals->element_count += expense->statistics.element_count;
    return !expense->is_out_of_memory || error_out_of_memory(err);
}
