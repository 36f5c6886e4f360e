/* The JSON file of --stats. */
#ifndef RENDER_CLI_STATS_FILE_H
#define RENDER_CLI_STATS_FILE_H
#include "geometry/base/error.h"
#include "radiosity/statistics.h"

struct run_statistics {
    struct statistics renderer;
    uint32_t frame_count, thread_count;
    double load_seconds, write_seconds, total_seconds;
};

/* Adds the peak memory of the process. */
bool stats_file_write(const char *path, const struct run_statistics *run, struct error *err);
#endif
