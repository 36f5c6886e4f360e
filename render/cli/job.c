#include "render/cli/job.h"

#include "geometry/detail/detail.h"
#include "geometry/script/script.h"

static bool choose_detail(const struct job *job, struct error *err) {
    const struct options *options = &job->options;
    uint32_t height = options->given & OPTION_SIZE ? options->height : job->movie->height;
    return detail_apply(job->movie, (float)options->detail_pixels, height, err);
}

bool job_load(struct job *job, struct error *err) {
    if (!job->options.scene_path || !*job->options.scene_path)
        return usage_error(err, "name a movie script or a mesh file; try patchlight --help");
    double start = statistics_clock();
    job->movie =
        script_load_view(job->options.scene_path, job->options.view, &job->report.messages, err);
    bool is_loaded = job->movie && report_check(&job->report, err) && choose_detail(job, err);
    job->load_seconds = statistics_clock() - start;
    return is_loaded;
}

bool job_moment(const struct job *job, double *time, struct error *err) {
    const struct options *options = &job->options;
    if (options->frame > job->movie->frame_count)
        return usage_error(err, "--frame %u is past the last frame, which is %u", options->frame,
                           job->movie->frame_count);
    *time =
        options->given & OPTION_TIME ? options->time : movie_frame_time(job->movie, options->frame);
    return true;
}

void job_release(struct job *job) {
    movie_destroy(job->movie);
    messages_clear(&job->report.messages);
}
