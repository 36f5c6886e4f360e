#include "render/app/cli/job.h"

#include "geometry/detail/detail.h"
#include "geometry/script/script.h"
#include "render/app/cli/json_output.h"
#include "render/app/farm/fingerprint.h"

static uint32_t picture_height(const struct job *job) {
    return job->options.given & OPTION_SIZE ? job->options.height : job->movie->height;
}

json_t *job_add_choices(const struct job *job, json_t *settings) {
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

/* The view decides how patches are cut. The height of the picture decides the detail of meshes. */
static bool plan_cache(struct job *job, struct error *err) {
    struct options *options = &job->options;
    struct renderer_options *renderer = &options->renderer;

    if (!options->cache_path)
        return true;
    json_t *settings =
        json_pack("[i, i, i, f, i, o, o]", (int)renderer->quality, (int)renderer->level,
                  (int)renderer->show, options->detail_pixels, (int)picture_height(job),
                  json_from_text(options->choices.view ? options->choices.view : ""),
                  job_add_choices(job, json_object()));
    if (renderer->passes & DIFFUSE_PASSES)
        (void)json_array_append_new(settings, json_true());
    json_t *fingerprint = fingerprint_create(settings, &job->inputs, options->scene_path);
    struct digest digest;
    bool has_digest = fingerprint && fingerprint_digest(fingerprint, &digest);
    json_decref(fingerprint);
    if (!has_digest)
        return error_out_of_memory(err);
    job->cache = cache_open(options->cache_path, digest, &job->report.messages, err);
    renderer->store = cache_store(job->cache);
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

bool job_load(struct job *job, struct error *err) {
    if (!job->options.scene_path || !*job->options.scene_path)
        return usage_error(err, "name a movie script or a mesh file; try patchlight --help");
    double start = statistics_clock();
    if (job->options.given & OPTION_SIZE)
        job->options.choices.film_aspect = (double)job->options.width / job->options.height;
    job->movie = script_load_with(job->options.scene_path, job->options.choices, &job->inputs,
                                  &job->report.messages, err);
    bool is_loaded =
        job->movie && report_check(&job->report, err) && guard_inputs(job, err) &&
        detail_apply(job->movie, (float)job->options.detail_pixels, picture_height(job), err) &&
        plan_cache(job, err);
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
    guard_destroy(job->guard);
    inputs_release(&job->inputs);
    cache_close(job->cache);
    movie_destroy(job->movie);
    messages_clear(&job->report.messages);
}
