/* patchlight compare: two pictures, or two folders of frames. */
#include <stdlib.h>

#include "render/app/cli/commands.h"
#include "render/app/cli/json_output.h"
#include "render/app/compare/comparison.h"
#include "render/app/compare/comparison_report.h"
#include "render/app/files/output_file.h"
#include "render/app/report/document.h"

#define JSON_NAME "compare.json"
#define JUNIT_NAME "junit.xml"
#define PAGE_NAME "index.html"

enum { JSON_VERSION = 1 };

static json_t *describe_verdict(const struct verdict *verdict, json_t *more) {
    json_t *outcome =
        json_pack("{s:s, s:o, s:b}", "result", outcome_name(verdict->outcome), "cause",
                  *verdict->cause ? json_from_text(verdict->cause) : json_null(), "clipped",
                  verdict->is_clipped);
    return json_merged(json_merged(more, outcome), json_from_measures(&verdict->measures));
}

static json_t *describe_frames(const struct comparison *comparison) {
    json_t *frames = json_array();
    for (size_t index = 0; index < comparison->pairs.count; index++) {
        const struct pair *pair = &comparison->pairs.items[index];
        json_t *names = json_pack("{s:o, s:o, s:o}", "name", json_from_text(pair->name), "image",
                                  json_from_text(pair->paths[SIDE_IMAGE]), "reference",
                                  json_from_text(pair->paths[SIDE_REFERENCE]));
        frames = json_appended(frames, describe_verdict(&comparison->verdicts[index], names));
    }
    return frames;
}

static json_t *describe_comparison(const struct comparison *comparison) {
    const struct flicker *flicker = &comparison->sequence.flicker;
    size_t worst = comparison->worst_index;
    // clang-format off
    json_t *head = json_pack("{s:i, s:b, s:{s:I, s:I, s:I}}",
        "version", JSON_VERSION,
        "passed", comparison_passes(comparison),
        "counts",
            "passed", (json_int_t)comparison->counts[OUTCOME_PASSED],
            "failed", (json_int_t)comparison->counts[OUTCOME_FAILED],
            "updated", (json_int_t)comparison->counts[OUTCOME_UPDATED]);
    json_t *tail = json_pack("{s:o, s:o, s:o, s:f, s:o, s:b, s:o}",
        "image_flicker", json_from_number(flicker_deviation(flicker, FLICKER_OF_IMAGES)),
        "reference_flicker", json_from_number(flicker_deviation(flicker, FLICKER_OF_REFERENCES)),
        "worst_frame", worst < comparison->pairs.count
            ? json_from_text(comparison->pairs.items[worst].name) : json_null(),
        "threshold", comparison->options.threshold,
        "limits", json_from_measures(&comparison->options.limits),
        "default_limits", comparison->has_default_limits,
        "frames", describe_frames(comparison));
    // clang-format on
    return json_merged(json_merged(head, json_from_measures(&comparison->sequence.measures)), tail);
}

static bool guard_documents(const struct options *options, struct guard *guard, struct error *err) {
    const char *folder = options->report_folder;
    return guard_check_standard_output(guard, err) &&
           guard_add_output(guard, "--json", options->json_path, err) &&
           guard_add_output(guard, "--junit", options->junit_path, err) &&
           (!folder || (guard_add_output_in(guard, "--report", folder, JSON_NAME, err) &&
                        guard_add_output_in(guard, "--report", folder, JUNIT_NAME, err) &&
                        guard_add_output_in(guard, "--report", folder, PAGE_NAME, err)));
}

static void print_failure(const char *path, const struct verdict *verdict) {
    struct error failure;
    error_set(&failure, ERROR_MISMATCH, (struct place){path, 0}, "%s", verdict->cause);
    (void)fflush(stdout);
    if (verdict->outcome == OUTCOME_FAILED)
        report_error(&failure);
}

static void print_frames(const struct comparison *comparison, bool is_quiet) {
    for (size_t index = 0; index < comparison->pairs.count; index++) {
        const struct verdict *verdict = &comparison->verdicts[index];
        const struct pair *pair = &comparison->pairs.items[index];
        if (!is_quiet && verdict_is_measured(verdict)) {
            if (comparison->pairs.are_from_folders)
                (void)printf("%s: ", pair->name);
            (void)printf("%s%s\n", measures_format(&verdict->measures).text,
                         verdict->is_clipped ? " (clipped to the PNG's range)" : "");
        }
        if (!is_quiet && verdict->outcome == OUTCOME_UPDATED)
            (void)printf("%s: reference updated\n", pair->name);
        print_failure(pair->paths[SIDE_IMAGE], verdict);
    }
}

static void print_sequence(const struct comparison *comparison) {
    size_t worst = comparison->worst_index;
    if (worst < comparison->pairs.count)
        (void)printf("all: %s\nworst: %s, at %.2f dB\n",
                     measures_format(&comparison->sequence.measures).text,
                     comparison->pairs.items[worst].name,
                     comparison->verdicts[worst].measures.values[MEASURE_PSNR]);
    if (comparison_passes(comparison))
        (void)puts(comparison_summary(comparison).text);
}

static bool save_json(const struct comparison *comparison, const char *path, struct error *err) {
    return json_save(describe_comparison(comparison), path, err);
}

static bool save_documents(const struct comparison *comparison, const struct options *options,
                           struct error *err) {
    const char *folder = options->report_folder, *json = options->json_path,
               *junit = options->junit_path;
    char path[PATH_MAX];
    if (json && !(output_file_prepare(json, err) && save_json(comparison, json, err)))
        return false;
    if (junit && !(output_file_prepare(junit, err) &&
                   document_save(junit, comparison_write_junit, comparison, err)))
        return false;
    return !folder || (document_prepare_path(path, err, "%s/" JSON_NAME, folder) &&
                       save_json(comparison, path, err) &&
                       document_prepare_path(path, err, "%s/" JUNIT_NAME, folder) &&
                       document_save(path, comparison_write_junit, comparison, err) &&
                       document_prepare_path(path, err, "%s/" PAGE_NAME, folder) &&
                       document_save(path, comparison_write_page, comparison, err));
}

static bool conclude(const struct comparison *comparison, const struct options *options,
                     struct error *err) {
    bool is_quiet = options->given & OPTION_QUIET;
    print_frames(comparison, is_quiet);
    if (!is_quiet && comparison->pairs.are_from_folders)
        print_sequence(comparison);
    print_failure(options->scene_path, &comparison->sequence);
    return save_documents(comparison, options, err) &&
           (comparison_passes(comparison) || error_set(err, ERROR_MISMATCH, (struct place){0}, "%s",
                                                       comparison_summary(comparison).text));
}

bool command_compare(struct job *job, struct error *err) {
    const struct options *options = &job->options;
    struct comparison_options asked = {.paths = {options->scene_path, options->reference_path},
                                       .limits = options->limits,
                                       .threshold = options->threshold,
                                       .heat_path = options->diff_path,
                                       .report_folder = options->report_folder,
                                       .updates = options->given & OPTION_UPDATE};
    if (!options->reference_path || !*options->reference_path || !*options->scene_path)
        return usage_error(err, "name two images or two folders, the reference last");
    struct comparison comparison;
    bool passed = comparison_plan(&comparison, asked, job->guard, err) &&
                  guard_documents(options, job->guard, err) && comparison_run(&comparison, err) &&
                  conclude(&comparison, options, err);
    comparison_release(&comparison);
    return passed;
}
