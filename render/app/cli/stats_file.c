#include "render/app/cli/stats_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "render/app/cli/json_output.h"
#include "render/app/files/output_file.h"

/* getrusage will not do: its peak also counts the process that started this one. */
static json_t *describe_peak_memory(void) {
    static const char label[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return json_null();
    json_int_t kibibytes = 0;
    char line[256];
    while (fgets(line, sizeof line, status))
        if (strncmp(line, label, strlen(label)) == 0)
            kibibytes = strtoll(line + strlen(label), NULL, 10);
    (void)fclose(status);
    return kibibytes > 0 ? json_integer(kibibytes * 1024) : json_null();
}

static json_t *describe_stages(const struct statistics *totals) {
    json_t *stages = json_object();
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        json_t *entry = json_pack("{s:o, s:I}", "seconds", json_from_number(totals->seconds[stage]),
                                  "rays", (json_int_t)totals->ray_count[stage]);
        if (json_object_set_new(stages, stage_name(stage), entry) != 0) {
            json_decref(stages);
            return NULL;
        }
    }
    return stages;
}

static json_t *describe_run(const struct run_statistics *run) {
    const struct statistics *totals = &run->renderer;
    // clang-format off
    return json_pack("{s:I, s:I, s:I, s:I, s:{s:f, s:f, s:f}, "
                     "s:o, s:I, s:I, s:I, s:I, s:I, s:I, s:o, s:I, s:o}",
        "frames", (json_int_t)run->frame_count,
        "kept_frames", (json_int_t)run->kept_count,
        "ranks", (json_int_t)run->rank_count,
        "threads", (json_int_t)run->thread_count,
        "seconds",
            "load", run->load_seconds,
            "write", run->write_seconds,
            "total", run->total_seconds,
        "stages", describe_stages(totals),
        "triangles", (json_int_t)totals->triangle_count,
        "patches", (json_int_t)totals->patch_count,
        "form_factors", (json_int_t)totals->form_factor_count,
        "elements", (json_int_t)totals->element_count,
        "solves", (json_int_t)totals->solve_count,
        "sweeps", (json_int_t)totals->sweep_count,
        "residual", json_from_number(totals->residual),
        "memory_cap_bytes", (json_int_t)run->memory_cap_bytes,
        "peak_memory_bytes", describe_peak_memory());
    // clang-format on
}

void run_statistics_add(struct run_statistics *total, const struct run_statistics *rank) {
    if (total->rank_count == 0) {
        *total = *rank;
        return;
    }
    total->frame_count += rank->frame_count;
    total->thread_count += rank->thread_count;
    total->rank_count += rank->rank_count;
    total->load_seconds += rank->load_seconds;
    total->write_seconds += rank->write_seconds;
    struct statistics *sum = &total->renderer;
    const struct statistics *more = &rank->renderer;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        sum->seconds[stage] += more->seconds[stage];
        sum->ray_count[stage] += more->ray_count[stage];
    }
    sum->element_count += more->element_count;
    sum->solve_count += more->solve_count;
    sum->sweep_count += more->sweep_count;
    sum->triangle_count = MAX(sum->triangle_count, more->triangle_count);
    sum->patch_count = MAX(sum->patch_count, more->patch_count);
    sum->form_factor_count = MAX(sum->form_factor_count, more->form_factor_count);
    sum->residual = MAX(sum->residual, more->residual);
}

bool stats_file_write(const char *path, const struct run_statistics *run, struct error *err) {
    struct output_file file;
    if (!output_file_open(&file, path, err))
        return false;
    if (json_print(describe_run(run), file.stream, path, err))
        return output_file_commit(&file, err);
    output_file_discard(&file);
    return false;
}
