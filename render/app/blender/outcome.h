/* What a run of Blender came to, from how it ended, what it printed and the exporter's report. */
#ifndef RENDER_APP_BLENDER_OUTCOME_H
#define RENDER_APP_BLENDER_OUTCOME_H
#include <signal.h>

#include "render/app/blender/export_files.h"

struct outcome {
    const char *program, *source;
    const struct export_files *files;
    int log; /* a file of all that it printed */
    siginfo_t end;
};

/* The report, if the export is whole. Otherwise fills err with the cause, and returns NULL. */
json_t *outcome_judge(const struct outcome *outcome, struct error *err);
#endif
