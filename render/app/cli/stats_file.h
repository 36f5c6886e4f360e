/* The JSON file of --stats. */
#ifndef RENDER_APP_CLI_STATS_FILE_H
#define RENDER_APP_CLI_STATS_FILE_H
#include "geometry/base/error.h"
#include "radiosity/base/statistics.h"

struct run_statistics {
    struct statistics renderer;
    uint32_t frame_count, kept_count; /* rendered, and kept by --resume */
    uint32_t thread_count, rank_count;
    double load_seconds, write_seconds, total_seconds;
    size_t memory_cap_bytes;
};

/* Adds the work of one more rank. Of the sizes of the scene, the largest counts. */
void run_statistics_add(struct run_statistics *total, const struct run_statistics *rank);
/* Adds the peak memory of the process. */
bool stats_file_write(const char *path, const struct run_statistics *run, struct error *err);
#endif
