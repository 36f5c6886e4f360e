#include "render/app/cli/job.h"

#include "geometry/detail/detail.h"
#include "geometry/script/script.h"
#include "render/app/blender/blender.h"
#include "render/app/cli/json_output.h"
#include "render/app/farm/fingerprint.h"
#include "render/app/farm/memory.h"
#include "render/app/farm/stop.h"

static uint32_t picture_height(const struct job *job) {
    return job->options.given & OPTION_SIZE ? job->options.height : job->movie->height;
}

static json_t *add_choices(const struct job *job, json_t *settings) {
    for (size_t index = 0; settings && index < MOST_CHOICES; index++) {
        struct typed_choice choice = job->options.typed_choices[index];
        if (choice.name &&
            json_object_set_new(settings, choice.name, json_from_text(choice.value)) != 0) {
            json_decref(settings);
            return NULL;
        }
    }
    return settings;
}

json_t *job_fingerprint(const struct job *job, json_t *settings, enum bearing_on stage) {
    const struct options *options = &job->options;
    /* The view and the shapes of the picture decide how patches are cut. */
    // clang-format off
    json_t *shared = json_pack("{s:s, s:s, s:i, s:f, s:o, s:f, s:f}",
        "--quality", options_quality_name(options->renderer.quality),
        "--level", options_level_name(options->renderer.level),
        "--show", (int)options->renderer.show,
        "--detail", options->detail_pixels,
        "--view", json_from_text(options->choices.view ? options->choices.view : ""),
        "the shape of the picture", job->movie->film_aspect,
        "the shape of 'image'", (double)job->movie->width / job->movie->height);
    // clang-format on
    return fingerprint_create(add_choices(job, json_merged(settings, shared)), &job->inputs, stage,
                              job->loaded_path);
}

/* Simpler meshes are chosen by their error in pixels. */
bool job_digest(const struct job *job, enum bearing_on stage, struct digest *digest,
                struct error *err) {
    json_t *fingerprint = job_fingerprint(
        job,
        json_pack("{s:f, s:b}", "detail", job->options.detail_pixels / picture_height(job), "parts",
                  (job->options.renderer.passes & DIFFUSE_PASSES) != 0),
        stage);
    bool has_digest = fingerprint && fingerprint_digest(fingerprint, digest);
    json_decref(fingerprint);
    return has_digest || error_out_of_memory(err);
}

static bool plan_cache(struct job *job, struct error *err) {
    struct digest digest;
    if (!job->options.cache_path)
        return true;
    if (!job_digest(job, ON_LIGHT, &digest, err))
        return false;
    job->cache = cache_open(job->options.cache_path, digest, &job->report.messages, err);
    job->options.renderer.store = cache_store(job->cache);
    return job->cache;
}

static bool guard_each(struct job *job, const struct input *inputs, size_t count,
                       struct error *err) {
    const char *cache = job->options.cache_path;
    for (size_t index = 0; index < count; index++)
        if (!guard_add_input(job->guard, inputs[index].path, err) ||
            (cache && !cache_spare_input(cache, inputs[index].path, job->guard, err)))
            return false;
    return true;
}

static bool guard_inputs(struct job *job, struct error *err) {
    const struct inputs *inputs = &job->inputs;
    if (inputs->lacks_some)
        return error_out_of_memory(err);
    return guard_each(job, inputs->items, inputs->count, err) &&
           guard_each(job, inputs->named, inputs->named_count, err) &&
           guard_check_shared(job->guard, "--cache", job->options.cache_path, err) &&
           guard_check_standard_output(job->guard, err);
}

static bool open_export(struct job *job, struct error *err) {
    const struct options *options = &job->options;
    struct export_request request = {options->scene_path, options->blender_path,
                                     options->given & OPTION_QUIET, &job->inputs,
                                     &job->report.messages};
    job->export = stop_watch_signals(NULL, err) ? exports_open(&request, err) : NULL;
    job->loaded_path = job->export ? job->export->script.text : NULL;
    return job->export;
}

bool job_load(struct job *job, struct error *err) {
    if (!job->options.scene_path || !*job->options.scene_path)
        return usage_error(err,
                           "name a movie script, a model file or a .blend; try patchlight --help");
    double start = statistics_clock();
    job->loaded_path = job->options.scene_path;
    if (blender_reads(job->loaded_path) && !open_export(job, err))
        return false;
    if (job->options.given & OPTION_SIZE)
        job->options.choices.film_aspect = (double)job->options.width / job->options.height;
    job->movie = script_load_with(job->loaded_path, job->options.choices, &job->inputs,
                                  &job->report.messages, err);
    bool is_loaded =
        job->movie && report_check(&job->report, err) && guard_inputs(job, err) &&
        detail_apply(job->movie, (float)job->options.detail_pixels, picture_height(job), err) &&
        plan_cache(job, err);
    job->load_seconds = statistics_clock() - start;
    return is_loaded;
}

void job_share_memory(struct job *job, uint32_t process_count) {
    if (!(job->options.given & OPTION_MEMORY))
        job->options.renderer.memory_bytes = memory_default_cap(memory_usable(), process_count);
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
    guard_destroy(job->guard);
    inputs_release(&job->inputs);
    cache_close(job->cache);
    movie_destroy(job->movie);
    exports_close(job->export);
    messages_clear(&job->report.messages);
}
