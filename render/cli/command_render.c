/* patchlight render: frames to files. */
#include <omp.h>

#include "render/cli/commands.h"
#include "render/cli/frame_list.h"
#include "render/cli/frame_names.h"
#include "render/cli/progress.h"
#include "render/cli/stats_file.h"
#include "render/image/frame_writer.h"
#include "render/image/output_file.h"

struct rendering {
    struct job *job;
    struct frame_list list;
    struct frame_names names;
    struct frame_writer *writer;
    struct renderer *renderer;
    struct progress progress;
    char path[FRAME_PATH_CAPACITY]; /* of the frame in hand */
};

/* Finds what cannot be written now, rather than after hours of rendering. */
static bool prepare_outputs(struct rendering *rendering, struct error *err) {
    const struct options *options = &rendering->job->options;
    struct frame_list *list = &rendering->list;
    if (!frame_list_parse(list, options->frames, rendering->job->movie->frame_count, err) ||
        !frame_names_choose(&rendering->names, options, list->count, err))
        return false;
    for (uint32_t index = 0; index < list->count; index++) {
        frame_names_path(&rendering->names, list->frames[index], rendering->path);
        if (!(index == 0 ? output_file_prepare : output_file_check_name)(rendering->path, err))
            return false;
    }
    return !options->stats_path || output_file_prepare(options->stats_path, err);
}

static bool create_workers(struct rendering *rendering, struct error *err) {
    struct job *job = rendering->job;
    bool has_size = job->options.given & OPTION_SIZE;
    struct frame_writer_options writing = {
        .width = has_size ? job->options.width : job->movie->width,
        .height = has_size ? job->options.height : job->movie->height,
        .format = rendering->names.format,
        .thread_count = (uint32_t)omp_get_max_threads()};
    rendering->writer = frame_writer_create(writing, err);
    if (!rendering->writer)
        return false;
    rendering->renderer =
        renderer_create(job->movie, job->options.renderer, &job->report.messages, err);
    return rendering->renderer && report_check(&job->report, err);
}

static bool render_frame(struct rendering *rendering, uint32_t frame, struct error *err) {
    struct job *job = rendering->job;
    struct image *image = frame_writer_acquire(rendering->writer, err);
    if (!image ||
        !renderer_draw(rendering->renderer, movie_frame_time(job->movie, frame), image, err))
        return false;
    if (report_has_news(&job->report))
        progress_hide(&rendering->progress);
    frame_names_path(&rendering->names, frame, rendering->path);
    if (!report_check(&job->report, err) ||
        !frame_writer_submit(rendering->writer, rendering->path, err))
        return false;
    progress_advance(&rendering->progress, frame, rendering->path, statistics_clock());
    return true;
}

static bool render_frames(struct rendering *rendering, struct error *err) {
    bool is_quiet = rendering->job->options.given & OPTION_QUIET;
    rendering->progress =
        progress_start(stderr, is_quiet ? PROGRESS_NONE : progress_style_for(stderr),
                       rendering->list.count, statistics_clock());
    for (uint32_t index = 0; index < rendering->list.count; index++)
        if (!render_frame(rendering, rendering->list.frames[index], err))
            return false;
    if (!frame_writer_finish(rendering->writer, err))
        return false;
    progress_finish(&rendering->progress, rendering->path, statistics_clock());
    return true;
}

static bool write_stats(const struct rendering *rendering, struct error *err) {
    const struct job *job = rendering->job;
    struct run_statistics run = {.renderer = renderer_statistics(rendering->renderer),
                                 .frame_count = rendering->list.count,
                                 .thread_count = (uint32_t)omp_get_max_threads(),
                                 .load_seconds = job->load_seconds,
                                 .write_seconds = frame_writer_seconds(rendering->writer),
                                 .total_seconds = statistics_clock() - job->start_seconds};
    return !job->options.stats_path || stats_file_write(job->options.stats_path, &run, err);
}

bool command_render(struct job *job, struct error *err) {
    struct rendering rendering = {.job = job};
    bool done = job_load(job, err) && prepare_outputs(&rendering, err) &&
                create_workers(&rendering, err) && render_frames(&rendering, err) &&
                write_stats(&rendering, err);
    progress_hide(&rendering.progress);
    renderer_destroy(rendering.renderer);
    frame_writer_destroy(rendering.writer);
    frame_list_release(&rendering.list);
    return done;
}
