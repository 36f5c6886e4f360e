/* Cuts one chart of one instance into patches: by a grid, finer at the foci and in uneven light,
 * and along any wall that stands on it, since a patch that ran under a wall would carry light from
 * one room to the next. */
#ifndef RADIOSITY_PATCHES_CUTTER_H
#define RADIOSITY_PATCHES_CUTTER_H
#include "radiosity/patches/contrast.h"
#include "radiosity/patches/sizing.h"

/* Its links count from its own first patch and fork. */
struct cut_chart {
    struct chart_grid grid;
    uint32_t *links;
    struct patch *patches;
    struct fork *forks;
    size_t link_count, patch_count, fork_count;
    size_t patch_capacity, fork_capacity;
};

struct cutter {
    const struct scene *scene;
    const struct sizing *sizing;
    const struct contrast *contrast;
    const struct charts *charts;
    uint32_t instance_index, chart_index;
    const struct cut_chart *original; /* NULL, or the same chart of a copy that is cut alike */
};

/* `result` starts zeroed, and needs cut_chart_clear either way. False if memory runs out. */
bool cutter_run(const struct cutter *cutter, struct cut_chart *result);
/* In place of that, once the original is cut. */
bool cutter_copy(const struct cutter *cutter, struct cut_chart *result);
void cut_chart_clear(struct cut_chart *chart);
#endif
