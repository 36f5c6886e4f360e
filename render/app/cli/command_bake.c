/* patchlight bake: the radiosity solution as a coloured mesh. */
#include "render/app/bake/bake.h"
#include "render/app/bake/baked_file.h"
#include "render/app/cli/commands.h"
#include "render/app/files/output_file.h"

bool command_bake(struct job *job, struct error *err) {
    const struct options *options = &job->options;
    enum baked_format format = BAKED_PLY;
    if (!options->output || !baked_format_find(options->output, &format))
        return usage_error(err, "bake needs -o FILE.ply or -o FILE.vtk");
    double time = 0;
    struct baked baked = {0};
    bool done =
        job_load(job, err) && job_moment(job, &time, err) &&
        guard_add_output(job->guard, "-o", options->output, err) &&
        output_file_prepare(options->output, err) &&
        bake_movie(job->movie, time, options->renderer, &baked, &job->report.messages, err) &&
        report_check(&job->report, err) &&
        baked_file_write(&baked, tone_of_movie(job->movie, time), options->output, format, err);
    if (done && !(options->given & OPTION_QUIET))
        (void)fprintf(stderr, "%zu triangles in %.2f s: %s\n", baked.triangle_count,
                      statistics_clock() - job->start_seconds, options->output);
    baked_clear(&baked);
    return done;
}
