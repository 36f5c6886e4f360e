#include "radiosity/base/statistics.h"

#include <omp.h>

const char *stage_name(enum stage stage) {
    static const char *const names[STAGE_COUNT] = {"scene",   "patches", "form_factors",
                                                   "lamps",   "solve",   "elements",
                                                   "shadows", "pixels",  "gloss"};
    return names[stage];
}

double statistics_clock(void) {
    return omp_get_wtime();
}
