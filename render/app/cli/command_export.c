/* patchlight export: a shot from Blender as a movie script and its files. */
#include "render/app/blender/blender.h"
#include "render/app/blender/delivery.h"
#include "render/app/cli/commands.h"

bool command_export(struct job *job, struct error *err) {
    const struct options *options = &job->options;
    if (!options->scene_path || !blender_reads(options->scene_path) || !options->output)
        return usage_error(err, "export needs a .blend, USD or Alembic file, and -o DIR");
    /* Loading finds here, and not on the farm, what would keep the export from rendering. */
    if (!job_load(job, err))
        return false;
    struct export_files target = job->export->files;
    size_t length = strlen(options->output), written_count = 0;
    target.folder =
        path_format("%.*s", (int)length - (options->output[length - 1] == '/'), options->output);
    if (!delivery_make(job->export, &target, job->guard, &job->report.messages, &written_count,
                       err))
        return false;
    report_print(&job->report);
    if (!(options->given & OPTION_QUIET))
        (void)fprintf(stderr, "%u frame%s, %zu of %zu files written in %.1f s: %s\n",
                      job->movie->frame_count, plural(job->movie->frame_count), written_count,
                      json_object_size(job->export->digests),
                      statistics_clock() - job->start_seconds,
                      export_files_path(&target, EXPORT_SCRIPT).text);
    return true;
}
