/* patchlight lod: one frame at every level, quality and geometric detail. */
#include <omp.h>
#include <string.h>
#include <unistd.h>

#include "render/app/cli/commands.h"
#include "render/app/cli/json_output.h"
#include "render/app/cli/self_run.h"
#include "render/app/compare/pairs.h"
#include "render/app/compare/survey.h"
#include "render/app/report/document.h"
#include "render/film/tone.h"

#define STATS_SUFFIX ".json"

enum {
    JSON_VERSION = 1,
    ARGUMENT_CAPACITY = 32 + 2 * (MOST_CHOICES + MOST_OVERRIDES),
    NUMBER_CAPACITY = 32
};

/* The ground truth of an earlier run in the same folder is used where it lies. */
static bool is_truth_in_place(const struct survey *survey, const char *given) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", survey->folder,
                   survey->trials[survey->count - 1].picture);
    return given && guard_is_same_file(given, path);
}

static bool guard_trial(const struct survey *survey, const struct trial *trial, struct guard *guard,
                        struct error *err) {
    char stats[TRIAL_TEXT_CAPACITY + sizeof STATS_SUFFIX];
    (void)snprintf(stats, sizeof stats, "%s" STATS_SUFFIX, trial->picture);
    bool is_truth = trial == &survey->trials[survey->count - 1];
    return guard_add_output_in(guard, "the picture", survey->folder, trial->picture, err) &&
           (!trial->level ||
            guard_add_output_in(guard, "the statistics", survey->folder, stats, err)) &&
           (is_truth ||
            guard_add_output_in(guard, "the heat map", survey->folder, trial->heat, err));
}

static bool guard_survey(const struct survey *survey, const char *given, struct guard *guard,
                         struct error *err) {
    bool is_safe =
        !given || (guard_add_input(guard, given, err) && guard_check_standard_output(guard, err));
    size_t written_count = survey->count - is_truth_in_place(survey, given);
    for (size_t index = 0; is_safe && index < written_count; index++)
        is_safe = guard_trial(survey, &survey->trials[index], guard, err);
    return is_safe && guard_check_shared(guard, "-o", survey->folder, err) &&
           guard_add_output_in(guard, "the sheet", survey->folder, SURVEY_SHEET_NAME, err) &&
           guard_add_output_in(guard, "the JSON", survey->folder, SURVEY_JSON_NAME, err) &&
           guard_add_output_in(guard, "the page", survey->folder, SURVEY_PAGE_NAME, err);
}

/* A picture of radiance is shown as the scene's own frames are. */
static bool copy_truth(const struct survey *survey, const char *given, struct tone tone,
                       struct error *err) {
    struct image *image = image_file_read(given, err);
    enum image_format format;
    if (image && pairs_format_of(given, &format) && image_format_holds_radiance(format))
        tone_apply(tone, image);
    char path[PATH_MAX];
    bool done = image &&
                ((image->width == survey->width && image->height == survey->height) ||
                 error_set(err, ERROR_INPUT, (struct place){given, 0},
                           "the reference is %ux%u, but the frame is %ux%u; give --size",
                           image->width, image->height, survey->width, survey->height)) &&
                (is_truth_in_place(survey, given) ||
                 (document_prepare_path(path, err, "%s/%s", survey->folder,
                                        survey->trials[survey->count - 1].picture) &&
                  image_file_write(image, path, IMAGE_FORMAT_PNG, err)));
    image_destroy(image);
    return done;
}

static void add_tries(struct survey *survey, const struct options *options) {
    _Static_assert((int)MOST_TRIES < (int)SURVEY_TRIAL_LIMIT, "the ground truth follows");
    for (size_t index = 0; index < options->try_count; index++) {
        struct renderer_options renderer = options->tries[index].renderer;
        bool has_quality = renderer.level != LEVEL_WIRE && renderer.level != LEVEL_FLAT;
        survey_try(survey, options_level_name(renderer.level),
                   has_quality ? options_quality_name(renderer.quality) : NULL,
                   options->tries[index].detail_pixels, renderer.path_sample_count);
    }
}

static bool open_survey(struct survey *survey, struct job *job, struct error *err) {
    const struct options *options = &job->options;
    if (!options->output)
        return usage_error(err, "lod needs -o DIR, a folder for its pictures and its page");
    double time = 0;
    if (!job_load(job, err) || !job_moment(job, &time, err))
        return false;
    bool has_size = options->given & OPTION_SIZE;
    *survey = (struct survey){.scene_path = options->scene_path,
                              .folder = options->output,
                              .frame = options->frame,
                              .width = has_size ? options->width : job->movie->width,
                              .height = has_size ? options->height : job->movie->height,
                              .least_psnr = options->limits.values[MEASURE_PSNR]};
    add_tries(survey, options);
    survey_plan(survey, options->renderer.path_sample_count, options->reference_path != NULL);
    struct tone tone = tone_of_movie(job->movie, time);
    /* Each render reads the scene for itself. */
    movie_destroy(job->movie);
    job->movie = NULL;
    return guard_survey(survey, options->reference_path, job->guard, err) &&
           (!options->reference_path || copy_truth(survey, options->reference_path, tone, err));
}

static bool read_cost(struct trial *trial, const char *path, struct error *err) {
    json_error_t cause;
    json_t *stats = json_load_file(path, 0, &cause), *memory = NULL;
    bool is_read =
        stats && json_unpack_ex(stats, &cause, 0, "{s:{s:F}, s:F, s:F, s:o}", "seconds", "total",
                                &trial->seconds, "triangles", &trial->triangle_count, "patches",
                                &trial->patch_count, "peak_memory_bytes", &memory) == 0;
    if (is_read && json_is_number(memory))
        trial->memory_bytes = json_number_value(memory);
    json_decref(stats);
    (void)unlink(path);
    return is_read ||
           error_set(err, ERROR_SYSTEM, (struct place){path, 0}, "cannot read: %s", cause.text);
}

static bool render_trial(const struct survey *survey, struct trial *trial, struct job *job,
                         struct error *err) {
    char picture[PATH_MAX], stats[PATH_MAX], frame[NUMBER_CAPACITY], size[NUMBER_CAPACITY],
        threads[NUMBER_CAPACITY], own_options[TRIAL_TEXT_CAPACITY];
    /* A folder's name may start with dashes, which would look like an option. */
    const char *here = survey->folder[0] == '-' ? "./" : "";
    if (!document_prepare_path(picture, err, "%s%s/%s", here, survey->folder, trial->picture) ||
        !document_prepare_path(stats, err, "%s" STATS_SUFFIX, picture))
        return false;
    (void)snprintf(frame, sizeof frame, "--frames=%u", survey->frame);
    (void)snprintf(size, sizeof size, "--size=%ux%u", survey->width, survey->height);
    (void)snprintf(threads, sizeof threads, "--threads=%d", omp_get_max_threads());
    memcpy(own_options, trial->options, sizeof own_options);

    const char *arguments[ARGUMENT_CAPACITY] = {
        "patchlight", "render", "--quiet", frame, size, threads, "-o", picture, "--stats", stats};
    const char **next = arguments;
    while (*next)
        next++;
    for (char *rest = own_options; rest;)
        *next++ = strsep(&rest, " ");
    for (size_t index = 0; index < MOST_CHOICES; index++)
        if (job->options.typed_choices[index].name) {
            *next++ = job->options.typed_choices[index].name;
            if (*job->options.typed_choices[index].value)
                *next++ = job->options.typed_choices[index].value;
        }
    for (size_t index = 0; index < job->options.choices.override_count; index++) {
        *next++ = "--set";
        *next++ = job->options.choices.overrides[index].name.begin; /* its value follows */
    }
    if (job->options.choices.view) {
        *next++ = "--view";
        *next++ = job->options.choices.view;
    }
    if (job->report.is_strict)
        *next++ = "--strict";
    *next++ = "--";
    *next = job->loaded_path;
    bool done = self_run(arguments, trial->name, &job->report.messages, err);
    job->report.printed_count = job->report.messages.count;
    return done && read_cost(trial, stats, err);
}

static bool render_trials(struct survey *survey, struct job *job, struct error *err) {
    for (size_t index = 0; index < survey->count; index++) {
        struct trial *trial = &survey->trials[index];
        if (!trial->level)
            continue;
        if (!(job->options.given & OPTION_QUIET))
            (void)fprintf(stderr, "rendering %zu of %zu: %s\n", index + 1, survey->count,
                          trial->options);
        if (!render_trial(survey, trial, job, err))
            return false;
    }
    return true;
}

static json_t *json_from_count(double count) {
    return isnan(count) ? json_null() : json_integer((json_int_t)count);
}

static json_t *describe_trial(const struct trial *trial) {
    bool is_measured = !measures_are_none(&trial->measures);
    // clang-format off
    json_t *fields = json_pack("{s:s, s:s, s:s?, s:s?, s:f, s:o, s:s, s:s?, s:o, s:o, s:o, s:o}",
        "name", trial->name,
        "options", trial->options,
        "level", trial->level,
        "quality", trial->quality,
        "detail", trial->detail_pixels,
        "spp", json_from_count(trial->sample_count ? (double)trial->sample_count : NAN),
        "image", trial->picture,
        "heat_map", is_measured ? trial->heat : NULL,
        "seconds", json_from_number(trial->seconds),
        "peak_memory_bytes", json_from_count(trial->memory_bytes),
        "triangles", json_from_count(trial->triangle_count),
        "patches", json_from_count(trial->patch_count));
    // clang-format on
    return json_merged(fields, json_from_measures(&trial->measures));
}

static json_t *describe_survey(const struct survey *survey) {
    json_t *settings = json_array();
    for (size_t index = 0; index + 1 < survey->count; index++)
        settings = json_appended(settings, describe_trial(&survey->trials[index]));
    // clang-format off
    return json_pack("{s:i, s:o, s:I, s:I, s:I, s:o, s:s?, s:o, s:o, s:o}",
        "version", JSON_VERSION,
        "scene", json_from_text(survey->scene_path),
        "frame", (json_int_t)survey->frame,
        "width", (json_int_t)survey->width,
        "height", (json_int_t)survey->height,
        "min_psnr", json_from_number(survey->least_psnr),
        "cheapest", survey->cheapest ? survey->cheapest->name : NULL,
        "truth", describe_trial(&survey->trials[survey->count - 1]),
        "truth_psnr", json_from_number(survey->truth_psnr),
        "settings", settings);
    // clang-format on
}

static void print_table(const struct survey *survey, const char *page) {
    (void)printf("%-24s %8s %7s %10s %8s %9s %7s\n", "setting", "seconds", "MiB", "triangles",
                 "patches", "PSNR", "SSIM");
    for (size_t index = 0; index < survey->count && survey->trials[index].level; index++) {
        const struct trial *trial = &survey->trials[index];
        const double *values = trial->measures.values;
        (void)printf("%-24s %8.2f %7.0f %10.0f %8.0f %9s %7s\n", trial->name, trial->seconds,
                     ldexp(trial->memory_bytes, -20), trial->triangle_count, trial->patch_count,
                     measure_format(MEASURE_PSNR, values[MEASURE_PSNR]).text,
                     measure_format(MEASURE_SSIM, values[MEASURE_SSIM]).text);
    }
    (void)printf("see %s\n", page);
}

static bool name_cheapest(const struct survey *survey, struct job *job, struct error *err) {
    /* The truth's noise adds to every error: from 6 dB below it, that costs over 1 dB. */
    if (survey->least_psnr > survey->truth_psnr - 6)
        messages_add(
            &job->report.messages, MESSAGE_NOTE, (struct place){0},
            "the ground truth's own noise is about %.0f dB, which lowers every figure near %g; "
            "a higher --spp gives truer ones",
            survey->truth_psnr, survey->least_psnr);
    if (!survey->cheapest)
        return error_set(err, ERROR_MISMATCH, (struct place){0}, "%s", survey_summary(survey).text);
    (void)puts(survey_summary(survey).text);
    return true;
}

bool command_lod(struct job *job, struct error *err) {
    struct survey survey = {0};
    char json[PATH_MAX], page[PATH_MAX];
    if (!open_survey(&survey, job, err) ||
        !document_prepare_path(json, err, "%s/" SURVEY_JSON_NAME, survey.folder) ||
        !document_prepare_path(page, err, "%s/" SURVEY_PAGE_NAME, survey.folder) ||
        !render_trials(&survey, job, err) || !survey_measure(&survey, err) ||
        !json_save(describe_survey(&survey), json, err) ||
        !document_save(page, survey_write_page, &survey, err))
        return false;
    if (!(job->options.given & OPTION_QUIET))
        print_table(&survey, page);
    return isnan(survey.least_psnr) || name_cheapest(&survey, job, err);
}
