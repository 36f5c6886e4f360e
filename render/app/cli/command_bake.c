/* patchlight bake: the radiosity solution as a coloured mesh. */
#include <sys/stat.h>

#include "render/app/bake/bake.h"
#include "render/app/bake/baked_file.h"
#include "render/app/cli/commands.h"
#include "render/app/files/output_file.h"

/* The scene may itself be a PLY or VTK file. */
static bool check_output(const struct options *options, struct error *err) {
    struct stat scene, output;
    if (stat(options->scene_path, &scene) == 0 && stat(options->output, &output) == 0 &&
        scene.st_dev == output.st_dev && scene.st_ino == output.st_ino)
        return usage_error(err, "-o %s would replace the scene; choose another name",
                           options->output);
    return output_file_prepare(options->output, err);
}

bool command_bake(struct job *job, struct error *err) {
    const struct options *options = &job->options;
    enum baked_format format = BAKED_PLY;
    if (!options->output || !baked_format_find(options->output, &format))
        return usage_error(err, "bake needs -o FILE.ply or -o FILE.vtk");
    double time = 0;
    struct baked baked = {0};
    bool done =
        job_load(job, err) && job_moment(job, &time, err) && check_output(options, err) &&
        bake_movie(job->movie, time, options->renderer, &baked, &job->report.messages, err) &&
        report_check(&job->report, err) &&
        baked_file_write(&baked, tone_of_movie(job->movie, time), options->output, format, err);
    if (done && !(options->given & OPTION_QUIET))
        (void)fprintf(stderr, "%zu triangles in %.2f s: %s\n", baked.triangle_count,
                      statistics_clock() - job->start_seconds, options->output);
    baked_clear(&baked);
    return done;
}
