/* patchlight render: frames to files, by one process or by all the ranks of a job. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "render/app/cli/commands.h"
#include "render/app/cli/progress.h"
#include "render/app/cli/resume.h"
#include "render/app/cli/stats_file.h"
#include "render/app/farm/factor_store.h"
#include "render/app/farm/ranks_team.h"
#include "render/app/farm/roll_call.h"
#include "render/app/farm/scheduler.h"
#include "render/app/farm/stop.h"
#include "render/app/farm/watch.h"
#include "render/app/files/frame_writer.h"
#include "render/film/smoothing.h"

struct rendering {
    struct job *job;
    struct ranks *ranks; /* NULL without --mpi, and after leaving */
    bool is_first;       /* the rank that speaks for the job, or the only process */
    bool are_alike;      /* all ranks have the same files and settings */
    bool is_called_off;  /* some rank could not start; it says why, and sets the job's status */
    struct sequence sequence;
    struct frame_list due; /* as the first rank chose them */
    struct frame_writer *writer;
    struct renderer *renderer;
    struct watch watch;
    struct factor_store factors;    /* under --watch */
    uint32_t rendered_count;        /* by this rank */
    struct run_statistics totals;   /* of all ranks */
    struct progress progress;       /* used under the lock of stderr */
    char path[FRAME_PATH_CAPACITY]; /* of the frame last reported */
};

static void announce_stop(void) {
    (void)fprintf(stderr, "%spatchlight: note: stopped; --resume keeps the finished frames\n",
                  progress_style_for(stderr) == PROGRESS_BAR ? "\n" : "");
}

static bool load(struct rendering *rendering, struct error *err) {
    return job_load(rendering->job, err) &&
           sequence_plan(&rendering->sequence, rendering->job, err);
}

/* Ranks that are alike leave it to the first, which spares the file server. */
static bool guard_outputs(const struct rendering *rendering, struct error *err) {
    return (!rendering->is_first && rendering->are_alike) ||
           sequence_guard(&rendering->sequence, err);
}

static bool write_frame(void *context, uint32_t frame, struct image *image, struct error *err) {
    bool written = sequence_write_frame(context, frame, image, err);
    stop_release();
    return written;
}

static bool create_renderer(struct rendering *rendering, struct renderer_options options,
                            struct error *err) {
    struct job *job = rendering->job;
    renderer_destroy(rendering->renderer);
    rendering->renderer = NULL;
    options.has_straight_alpha = !image_format_holds_radiance(rendering->sequence.names.format);
    if (job->options.is_watching) {
        rendering->factors =
            (struct factor_store){rendering->watch.shared_file, .inner = options.store};
        options.store = factor_store_offer(&rendering->factors);
        if (!job_digest(job, ON_SHAPES, &rendering->factors.shapes, err))
            return false;
    }
    rendering->renderer =
        renderer_create(movie_shot(job->movie), options, &job->report.messages, err);
    rendering->sequence.has_alpha = rendering->renderer && renderer_has_alpha(rendering->renderer);
    return rendering->renderer && report_check(&job->report, err);
}

static bool prepare(struct rendering *rendering, struct error *err) {
    struct job *job = rendering->job;
    struct sequence *sequence = &rendering->sequence;
    stop_hold();
    bool can_write = sequence_prepare(sequence, ranks_index(rendering->ranks), err);
    stop_release();
    if (!can_write || (rendering->is_first && !resume_choose_frames(sequence, &rendering->due,
                                                                    &job->report.messages, err)))
        return false;
    struct frame_writer_options writing = {.width = sequence->width,
                                           .height = sequence->height,
                                           .thread_count = (uint32_t)omp_get_max_threads(),
                                           .write = write_frame,
                                           .context = sequence};
    rendering->writer = frame_writer_create(writing, err);
    return rendering->writer;
}

/* What stops one rank from starting mostly stops them all, and is worth saying only once. So the
 * others keep their messages back until it is known which was the first to fail. */
static bool agree_to_go_on(struct rendering *rendering, bool is_ready) {
    uint32_t failed_index = ranks_first_where(rendering->ranks, !is_ready);
    bool is_to_blame = failed_index == ranks_index(rendering->ranks);
    if (!is_to_blame)
        report_skip(&rendering->job->report);
    if (failed_index == ranks_count(rendering->ranks))
        return true;
    rendering->is_called_off = !is_to_blame;
    ranks_leave(rendering->ranks);
    rendering->ranks = NULL;
    return false;
}

static bool call_roll(struct rendering *rendering, struct error *err) {
    struct job *job = rendering->job;
    bool has_chosen_threads = (job->options.given & OPTION_THREADS) || getenv("OMP_NUM_THREADS");
    struct roll_call roll;
    if (!roll_call_take(rendering->ranks, rendering->sequence.fingerprint, has_chosen_threads,
                        &roll, &job->report.messages, err))
        return false;
    rendering->are_alike = roll.are_alike;
    job_share_memory(job, roll.local_count);
    return true;
}

/* Ranks that are alike meet a fault of the input at the same step. Where the system fails one, the
 * others may be waiting for its patches, so only its exit can tell them. */
static bool start_renderer(struct rendering *rendering, struct error *err) {
    struct renderer_options options = rendering->job->options.renderer;
    if (rendering->are_alike)
        options.cutters = ranks_team(rendering->ranks);
    bool is_ready = create_renderer(rendering, options, err);
    return (is_ready || err->kind == ERROR_INPUT) && agree_to_go_on(rendering, is_ready);
}

static bool start(struct rendering *rendering, struct error *err) {
    struct job *job = rendering->job;
    if ((job->options.given & OPTION_MPI) && !(rendering->ranks = ranks_join(err)))
        return false;
    rendering->is_first = ranks_index(rendering->ranks) == 0;
    job->report.is_held_back = !rendering->is_first;
    bool has_started =
        stop_watch_signals(rendering->is_first && !job->options.is_watching ? announce_stop : NULL,
                           err) &&
        agree_to_go_on(rendering, load(rendering, err)) &&
        (!rendering->ranks || call_roll(rendering, err)) &&
        agree_to_go_on(rendering, guard_outputs(rendering, err)) &&
        agree_to_go_on(rendering, prepare(rendering, err)) &&
        (job->options.is_watching || start_renderer(rendering, err));
    job->report.is_held_back = false;
    return has_started;
}

static void show_progress(void *context, uint32_t frame) {
    struct rendering *rendering = context;
    flockfile(stderr);
    frame_names_path(&rendering->sequence.names, frame, rendering->path);
    progress_advance(&rendering->progress, frame, rendering->path, statistics_clock());
    funlockfile(stderr);
}

static bool render_frame(struct rendering *rendering, uint32_t frame, bool is_writer,
                         struct error *err) {
    struct job *job = rendering->job;
    if (frame > job->movie->frame_count)
        return error_set(err, ERROR_INPUT, (struct place){job->options.scene_path, 0},
                         "the copy that rank %u reads has no frame %u",
                         ranks_index(rendering->ranks), frame);
    struct image *image = frame_writer_acquire(rendering->writer, err);
    if (!image ||
        !image_add_layers(image, rendering->sequence.has_alpha, job->options.renderer.passes, err))
        return false;
    struct film film = film_over(image);
    film.region = rendering->sequence.region;
    if (job->movie->has_smooth_filter)
        film.region = film_region(&film, SMOOTHING_REACH);
    if (!renderer_draw(rendering->renderer, movie_frame_time(job->movie, frame), &film, err))
        return false;
    flockfile(stderr);
    if (report_has_news(&job->report))
        progress_hide(&rendering->progress);
    bool is_accepted = report_check(&job->report, err);
    funlockfile(stderr);
    if (!is_accepted)
        return false;
    if (!is_writer)
        return true;
    rendering->rendered_count++;
    stop_hold(); /* until the frame is written */
    return frame_writer_submit(rendering->writer, frame, err);
}

static bool learn_due_frames(struct rendering *rendering, struct error *err) {
    struct frame_list *due = &rendering->due;
    ranks_broadcast(rendering->ranks, &due->count, sizeof due->count);
    if (!rendering->is_first && !(due->frames = array_create(due->count, sizeof *due->frames)))
        return error_out_of_memory(err);
    ranks_broadcast(rendering->ranks, due->frames, due->count * sizeof *due->frames);
    return true;
}

/* Where in the list this rank starts, if the ranks spread evenly over it. */
static uint32_t own_position(const struct rendering *rendering) {
    return (uint32_t)((uint64_t)ranks_index(rendering->ranks) * rendering->due.count /
                      ranks_count(rendering->ranks));
}

/* With fewer frames than ranks, each frame gets a team of neighbouring ranks. */
static bool render_in_teams(struct rendering *rendering, struct error *err) {
    const struct frame_list *due = &rendering->due;
    uint32_t position = own_position(rendering);
    struct ranks *team = ranks_split(rendering->ranks, position);
    bool is_leader = ranks_index(team) == 0;
    if ((renderer_team_up(rendering->renderer, ranks_team(team)) || is_leader) &&
        !render_frame(rendering, due->frames[position], is_leader, err))
        return false;
    (void)ranks_first_where(rendering->ranks, false); /* waits for the other teams */
    for (uint32_t index = 0; rendering->is_first && index < due->count; index++)
        show_progress(rendering, due->frames[index]);
    return true;
}

static bool share_lighting(struct rendering *rendering, struct error *err) {
    double time =
        movie_frame_time(rendering->job->movie, rendering->due.frames[own_position(rendering)]);
    return renderer_share_lighting(rendering->renderer, ranks_team(rendering->ranks), time,
                                   (size_t)rendering->sequence.width * rendering->sequence.height,
                                   err);
}

static bool render_as_dealt(struct rendering *rendering, struct error *err) {
    struct scheduler_options dealing = {.jobs = rendering->due.frames,
                                        .job_count = rendering->due.count,
                                        .on_done = show_progress,
                                        .context = rendering};
    struct scheduler *scheduler = scheduler_create(rendering->ranks, dealing, err);
    bool is_well = scheduler;
    for (uint32_t frame = 0; is_well && (frame = scheduler_next(scheduler));)
        is_well = render_frame(rendering, frame, true, err);
    scheduler_destroy(scheduler);
    return is_well;
}

static bool render_frames(struct rendering *rendering, struct error *err) {
    bool is_silent = (rendering->job->options.given & OPTION_QUIET) || rendering->due.count == 0;
    rendering->progress =
        progress_start(stderr, is_silent ? PROGRESS_NONE : progress_style_for(stderr),
                       rendering->due.count, statistics_clock());
    if (!learn_due_frames(rendering, err))
        return false;
    bool can_share = rendering->are_alike && rendering->due.count > 0;
    bool is_well =
        can_share && rendering->due.count < ranks_count(rendering->ranks)
            ? render_in_teams(rendering, err)
            : (!can_share || share_lighting(rendering, err)) && render_as_dealt(rendering, err);
    return is_well && frame_writer_finish(rendering->writer, err);
}

static bool needs_drafts(const struct rendering *rendering) {
    struct renderer_options options = rendering->job->options.renderer;
    return rendering->due.count > 0 && options.level != LEVEL_WIRE && options.level != LEVEL_FLAT &&
           (options.quality != QUALITY_DRAFT || options.level == LEVEL_PATH);
}

static void announce_quality(const struct rendering *rendering, const char *text) {
    if (!(rendering->job->options.given & OPTION_QUIET))
        (void)fprintf(stderr, "%s\n", text);
}

/* Their records are such that no run keeps them. */
static bool render_drafts(struct rendering *rendering, struct error *err) {
    struct renderer_options options = rendering->job->options.renderer;
    options.quality = QUALITY_DRAFT;
    options.level = options.level == LEVEL_PATH ? LEVEL_TWO_PASS : options.level;
    options.store = (struct lighting_store){0};
    json_t *settings = json_object_get(rendering->sequence.fingerprint, "settings");
    if (json_object_set_new(settings, "being a draft", json_true()) != 0)
        return error_out_of_memory(err);
    announce_quality(rendering, "a draft first");
    bool is_well = create_renderer(rendering, options, err) && render_frames(rendering, err) &&
                   json_object_del(settings, "being a draft") == 0;
    progress_hide(&rendering->progress);
    rendering->rendered_count = 0;
    if (is_well)
        announce_quality(rendering, "the draft is done; now as chosen");
    return is_well;
}

/* From here on, this is the process of one round. */
static bool start_watching(struct rendering *rendering, struct error *err) {
    struct job *job = rendering->job;
    const char *path = job->options.scene_path;
    if (!path || (!strchr(path, '#') && access(path, F_OK) != 0))
        return usage_error(err, "--watch needs a movie script or a model file that exists");
    if (!watch_start_rounds(&rendering->watch, &job->inputs, err))
        return false;
    job->start_seconds = statistics_clock();
    job->options.given |= rendering->watch.is_first_round ? 0 : OPTION_RESUME;
    return true;
}

static bool start_round(struct rendering *rendering, struct error *err) {
    return start_watching(rendering, err) && start(rendering, err) &&
           (!needs_drafts(rendering) || render_drafts(rendering, err)) &&
           create_renderer(rendering, rendering->job->options.renderer, err);
}

/* After this every frame is on disk, and the first rank goes on alone. */
static bool gather_and_leave(struct rendering *rendering, struct error *err) {
    struct run_statistics own = {.renderer = renderer_statistics(rendering->renderer),
                                 .frame_count = rendering->rendered_count,
                                 .thread_count = (uint32_t)omp_get_max_threads(),
                                 .rank_count = 1,
                                 .memory_cap_bytes = rendering->job->options.renderer.memory_bytes,
                                 .load_seconds = rendering->job->load_seconds,
                                 .write_seconds = frame_writer_seconds(rendering->writer)};
    uint32_t rank_count = ranks_count(rendering->ranks);
    struct run_statistics *all = array_create(rank_count, sizeof *all);
    if (!all)
        return error_out_of_memory(err);
    ranks_all_gather(rendering->ranks, &own, sizeof own, all);
    for (uint32_t index = 0; index < rank_count; index++)
        run_statistics_add(&rendering->totals, &all[index]);
    free(all);
    ranks_leave(rendering->ranks);
    rendering->ranks = NULL;
    return true;
}

static bool finish(struct rendering *rendering, struct error *err) {
    const struct options *options = &rendering->job->options;
    progress_finish(&rendering->progress, rendering->path, statistics_clock());
    if (options->video_path && !(options->given & OPTION_QUIET))
        (void)fprintf(stderr, "encoding %s\n", options->video_path);
    stop_hold();
    bool written = !options->video_path || sequence_write_video(&rendering->sequence, err);
    rendering->totals.kept_count = rendering->sequence.list.count - rendering->due.count;
    rendering->totals.total_seconds = statistics_clock() - rendering->job->start_seconds;
    written = written && (!options->stats_path ||
                          stats_file_write(options->stats_path, &rendering->totals, err));
    stop_release();
    return written;
}

/* A rank that fails while rendering does not leave the others in order: its exit ends the job. */
bool command_render(struct job *job, struct error *err) {
    struct rendering rendering = {.job = job};
    bool done = (job->options.is_watching ? start_round : start)(&rendering, err) &&
                render_frames(&rendering, err) && gather_and_leave(&rendering, err) &&
                (!rendering.is_first || finish(&rendering, err));
    progress_hide(&rendering.progress);
    renderer_destroy(rendering.renderer);
    frame_writer_destroy(rendering.writer);
    frame_list_release(&rendering.due);
    sequence_release(&rendering.sequence);
    return done || rendering.is_called_off;
}
