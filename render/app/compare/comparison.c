#include "render/app/compare/comparison.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "geometry/base/array.h"
#include "render/app/compare/difference.h"
#include "render/app/compare/layers.h"
#include "render/app/compare/update.h"
#include "render/app/files/output_file.h"
#include "render/app/report/document.h"

/* Decoding a file takes one thread, so pairs are read several at a time. Eight pairs at 4K take
 * 1.6 GB. The two before them are kept for flicker. */
enum { BATCH_LIMIT = 8, KEPT_COUNT = 2, SLOT_COUNT = KEPT_COUNT + BATCH_LIMIT };

struct batch {
    struct comparison *comparison;
    size_t first_index, count; /* the first of these pairs is in slot KEPT_COUNT */
    struct encoded pictures[SIDE_COUNT][SLOT_COUNT];
    enum image_format formats[SIDE_COUNT][BATCH_LIMIT];
    struct error errors[SIDE_COUNT][BATCH_LIMIT];
};

const char *outcome_name(enum outcome outcome) {
    static const char *const names[] = {
        [OUTCOME_FAILED] = "failed", [OUTCOME_UPDATED] = "updated", [OUTCOME_PASSED] = "passed"};
    return names[outcome];
}

struct comparison_link comparison_link(size_t pair_index, enum side side) {
    static const char *const names[] = {"image", "reference", "heat"};
    struct comparison_link link;
    (void)snprintf(link.text, sizeof link.text, "pictures/%04zu-%s.png", pair_index + 1,
                   names[side]);
    return link;
}

static bool prepare_report_path(char path[PATH_MAX], const char *folder, size_t index,
                                enum side side, struct error *err) {
    return document_prepare_path(path, err, "%s/%s", folder, comparison_link(index, side).text);
}

/* A failure is left in the batch's errors. */
static void read_picture(struct batch *batch, size_t offset, enum side side) {
    size_t index = batch->first_index + offset;
    const struct pair *pair = &batch->comparison->pairs.items[index];
    const char *folder = batch->comparison->options.report_folder;
    struct error *err = &batch->errors[side][offset];
    err->kind = ERROR_NONE;
    if (!pair->exists[side]) {
        error_set(err, ERROR_MISMATCH, (struct place){0}, "the file is missing");
        return;
    }
    struct image *image =
        image_file_read_with_format(pair->paths[side], &batch->formats[side][offset], err);
    if (!image)
        return;
    batch->comparison->verdicts[index].is_read[side] = true;
    char path[PATH_MAX];
    if (folder &&
        !(prepare_report_path(path, folder, index, side, err) &&
          image_file_convert(image, batch->formats[side][offset], path, IMAGE_FORMAT_PNG, err))) {
        image_destroy(image);
        return;
    }
    /* A PNG's colour is not premultiplied, so neither is that of floats which meet one. */
    enum image_format other;
    if (image_format_holds_radiance(batch->formats[side][offset]) && pair->exists[!side] &&
        pairs_format_of(pair->paths[!side], &other) && !image_format_holds_radiance(other))
        image_unpremultiply(image);
    encoded_take(&batch->pictures[side][KEPT_COUNT + offset], image, pair->paths[side], err);
}

struct heat_name {
    char text[NAME_MAX + sizeof ".png"];
};

/* Of a pair from folders. */
static struct heat_name heat_name(const struct pair *pair) {
    struct heat_name name;
    (void)snprintf(name.text, sizeof name.text, "%s%s", pair->name,
                   strcasecmp(strrchr(pair->name, '.'), ".png") == 0 ? "" : ".png");
    return name;
}

static bool write_heat_maps(const struct comparison *comparison, size_t index,
                            const struct encoded *image, const struct encoded *reference,
                            struct error *err) {
    const struct comparison_options *options = &comparison->options;
    char path[PATH_MAX];
    if (options->report_folder &&
        !(prepare_report_path(path, options->report_folder, index, SIDE_COUNT, err) &&
          difference_write_heat_map(image, reference, path, IMAGE_FORMAT_PNG, err)))
        return false;
    if (!options->heat_path)
        return true;
    enum image_format format = IMAGE_FORMAT_PNG;
    if (!comparison->pairs.are_from_folders)
        return (pairs_format_of(options->heat_path, &format) ||
                error_set(err, ERROR_INPUT, (struct place){options->heat_path, 0},
                          "a heat map's name must end in .png, .exr or .pfm")) &&
               output_file_prepare(options->heat_path, err) &&
               difference_write_heat_map(image, reference, options->heat_path, format, err);
    return document_prepare_path(path, err, "%s/%s", options->heat_path,
                                 heat_name(&comparison->pairs.items[index]).text) &&
           difference_write_heat_map(image, reference, path, format, err);
}

static bool have_one_size(const struct encoded three[3], const struct encoded *model) {
    return encoded_sizes_match(&three[0], model) && encoded_sizes_match(&three[1], model) &&
           encoded_sizes_match(&three[2], model);
}

/* In a dark, even picture, rounding to 8 bits alone would break the default limit on bias. */
static bool is_only_rounded(const struct comparison *comparison, const struct verdict *verdict) {
    const double rounding_levels = fmin(1, comparison->options.threshold);
    return comparison->has_default_limits &&
           !measure_exceeds(verdict->measures.values[MEASURE_LARGEST], rounding_levels);
}

/* The layers keep the limit on the share of pixels that are off, or else the default one. */
static bool judge_layers(const struct batch *batch, size_t offset, struct error *err) {
    const struct comparison *comparison = batch->comparison;
    const struct pair *pair = &comparison->pairs.items[batch->first_index + offset];
    struct verdict *verdict = &comparison->verdicts[batch->first_index + offset];
    double most = comparison->options.limits.values[MEASURE_OVER];
    struct layer_limits limits = {comparison->options.threshold,
                                  isnan(most) ? measures_default_limits().values[MEASURE_OVER]
                                              : most};
    if (image_format_is_exr(batch->formats[SIDE_IMAGE][offset]) &&
        !layers_compare(pair->paths[SIDE_IMAGE], pair->paths[SIDE_REFERENCE], limits,
                        verdict->cause, sizeof verdict->cause, err))
        return false;
    verdict->outcome = *verdict->cause ? OUTCOME_FAILED : OUTCOME_PASSED;
    return true;
}

static bool judge_pair(const struct batch *batch, size_t offset, struct error *err) {
    const struct comparison *comparison = batch->comparison;
    size_t index = batch->first_index + offset;
    struct verdict *verdict = &comparison->verdicts[index];
    const struct encoded *images = &batch->pictures[SIDE_IMAGE][offset],
                         *image = images + KEPT_COUNT,
                         *references = &batch->pictures[SIDE_REFERENCE][offset],
                         *reference = references + KEPT_COUNT;
    if (!encoded_sizes_match(image, reference)) {
        (void)snprintf(verdict->cause, sizeof verdict->cause,
                       "its size is %ux%u, but the reference's is %ux%u", image->width,
                       image->height, reference->width, reference->height);
        return true;
    }
    if (!difference_measure(image, reference, comparison->options.threshold, &verdict->measures,
                            err))
        return false;
    if (is_only_rounded(comparison, verdict) ||
        !measures_explain_failure(&verdict->measures, &comparison->options.limits, verdict->cause,
                                  sizeof verdict->cause))
        verdict->outcome = OUTCOME_PASSED;
    if (verdict->outcome == OUTCOME_PASSED &&
        image_format_is_exr(batch->formats[SIDE_REFERENCE][offset]) &&
        !judge_layers(batch, offset, err))
        return false;
    if (have_one_size(images, image) && have_one_size(references, image) &&
        pairs_are_consecutive(&comparison->pairs.items[index - KEPT_COUNT]))
        flicker_add_frames(&verdict->flicker, images, references);
    return write_heat_maps(comparison, index, image, reference, err);
}

/* A picture that is no good fails its pair. Anything else ends the comparison. */
static bool settle_reading(struct batch *batch, size_t offset, struct error *err) {
    struct comparison *comparison = batch->comparison;
    struct verdict *verdict = &comparison->verdicts[batch->first_index + offset];
    verdict->measures = measures_none();
    verdict->is_image_sound = batch->errors[SIDE_IMAGE][offset].kind == ERROR_NONE;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct error *found = &batch->errors[side][offset];
        bool goes_on = comparison->pairs.are_from_folders;
        if (found->kind == ERROR_NONE)
            continue;
        if (found->kind != ERROR_MISMATCH && !(found->kind == ERROR_INPUT && goes_on)) {
            *err = *found;
            return false;
        }
        if (!*verdict->cause)
            (void)snprintf(verdict->cause, sizeof verdict->cause, "%s: %.400s",
                           side == SIDE_IMAGE ? "image" : "reference", found->cause);
    }
    return true;
}

/* A PNG says nothing of light outside 0..1, so floats that meet one are clipped as it was. */
static void match_ranges(struct batch *batch, size_t offset) {
    struct verdict *verdict = &batch->comparison->verdicts[batch->first_index + offset];
    for (enum side side = 0; !*verdict->cause && side < SIDE_COUNT; side++)
        if (image_format_holds_radiance(batch->formats[side][offset]) &&
            !image_format_holds_radiance(batch->formats[!side][offset]))
            verdict->is_clipped = encoded_clip(&batch->pictures[side][KEPT_COUNT + offset]);
}

static bool run_batch(struct batch *batch, struct error *err) {
    const struct verdict *verdicts = &batch->comparison->verdicts[batch->first_index];
#pragma omp parallel for schedule(dynamic)
    for (size_t task = 0; task < SIDE_COUNT * batch->count; task++)
        read_picture(batch, task / SIDE_COUNT, (enum side)(task % SIDE_COUNT));
    for (size_t offset = 0; offset < batch->count; offset++) {
        if (!settle_reading(batch, offset, err))
            return false;
        match_ranges(batch, offset);
    }
    bool has_failed[BATCH_LIMIT] = {0};
    /* A lone pair leaves the threads to its rows. */
#pragma omp parallel for schedule(dynamic) if (batch->count > 1)
    for (size_t offset = 0; offset < batch->count; offset++)
        has_failed[offset] =
            !*verdicts[offset].cause && !judge_pair(batch, offset, &batch->errors[0][offset]);
    for (size_t offset = 0; offset < batch->count; offset++) {
        if (has_failed[offset]) {
            *err = batch->errors[0][offset];
            return false;
        }
    }
    return true;
}

static void drop_pictures(struct batch *batch, size_t count) {
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct encoded *slots = batch->pictures[side];
        for (size_t slot = 0; slot < count; slot++)
            encoded_release(&slots[slot]);
        for (size_t slot = count; slot < SLOT_COUNT; slot++) {
            slots[slot - count] = slots[slot];
            slots[slot] = (struct encoded){0};
        }
    }
}

static bool judge_pairs(struct comparison *comparison, struct error *err) {
    struct batch *batch = array_create(1, sizeof *batch);
    if (!batch)
        return error_out_of_memory(err);
    batch->comparison = comparison;
    size_t most = omp_get_max_threads() < BATCH_LIMIT ? (size_t)omp_get_max_threads() : BATCH_LIMIT;
    bool done = true;
    while (done && batch->first_index < comparison->pairs.count) {
        size_t left = comparison->pairs.count - batch->first_index;
        batch->count = left < most ? left : most;
        done = run_batch(batch, err);
        drop_pictures(batch, batch->count);
        batch->first_index += batch->count;
    }
    drop_pictures(batch, SLOT_COUNT);
    free(batch);
    return done;
}

/* RMSE and PSNR come from the mean of the squared errors. */
static void sum_up(struct comparison *comparison) {
    struct measures sums = {{0}};
    double count = 0, worst_rmse = -1, *totals = comparison->sequence.measures.values;
    comparison->worst_index = comparison->pairs.count;
    for (size_t index = 0; index < comparison->pairs.count; index++) {
        const struct verdict *verdict = &comparison->verdicts[index];
        const double *values = verdict->measures.values;
        if (!verdict_is_measured(verdict))
            continue;
        count++;
        sums.values[MEASURE_RMSE] += values[MEASURE_RMSE] * values[MEASURE_RMSE];
        sums.values[MEASURE_SSIM] += values[MEASURE_SSIM];
        sums.values[MEASURE_OVER] += values[MEASURE_OVER];
        sums.values[MEASURE_BIAS] += values[MEASURE_BIAS];
        sums.values[MEASURE_LARGEST] = fmax(sums.values[MEASURE_LARGEST], values[MEASURE_LARGEST]);
        sums.values[MEASURE_BLOCK] = fmax(sums.values[MEASURE_BLOCK], values[MEASURE_BLOCK]);
        flicker_add(&comparison->sequence.flicker, &verdict->flicker);
        if (values[MEASURE_RMSE] > worst_rmse) {
            worst_rmse = values[MEASURE_RMSE];
            comparison->worst_index = index;
        }
    }
    comparison->sequence.measures = measures_none();
    if (count == 0)
        return;
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        totals[measure] = sums.values[measure] /
                          (measure == MEASURE_LARGEST || measure == MEASURE_BLOCK ? 1 : count);
    totals[MEASURE_RMSE] = sqrt(totals[MEASURE_RMSE]);
    totals[MEASURE_PSNR] = measure_psnr_of(totals[MEASURE_RMSE]);
    totals[MEASURE_FLICKER] = flicker_deviation(&comparison->sequence.flicker, FLICKER_OF_ERROR);
}

static void judge_flicker(struct comparison *comparison) {
    struct verdict *sequence = &comparison->sequence;
    struct measures limits = measures_none();
    limits.values[MEASURE_FLICKER] = comparison->options.limits.values[MEASURE_FLICKER];
    if (!measures_are_none(&limits) && isnan(sequence->measures.values[MEASURE_FLICKER]))
        (void)snprintf(sequence->cause, sizeof sequence->cause,
                       "flicker has a limit, but no three evenly numbered frames were measured");
    else if (!measures_explain_failure(&sequence->measures, &limits, sequence->cause,
                                       sizeof sequence->cause))
        sequence->outcome = OUTCOME_PASSED;
}

/* A frame that is not fit to replace its reference keeps its outcome. */
static bool update_pair(const struct pair *pair, struct verdict *verdict, struct error *err) {
    const char *obstacle = NULL;
    if (!update_reference(pair->paths[SIDE_IMAGE], pair->paths[SIDE_REFERENCE], &obstacle, err))
        return false;
    size_t length = strlen(verdict->cause);
    if (!obstacle)
        verdict->outcome = OUTCOME_UPDATED;
    else if (verdict->outcome == OUTCOME_FAILED)
        (void)snprintf(verdict->cause + length, sizeof verdict->cause - length,
                       "; not updated, since %s: remove the reference to accept the frame",
                       obstacle);
    return true;
}

/* With no limit given, or if the whole flickers, any difference is taken. */
static bool update_references(struct comparison *comparison, struct error *err) {
    bool flickers = comparison->sequence.outcome == OUTCOME_FAILED, has_taken_all = true;
    bool takes_all = comparison->has_default_limits || flickers;
    for (size_t index = 0; index < comparison->pairs.count; index++) {
        struct verdict *verdict = &comparison->verdicts[index];
        bool is_due = verdict->outcome == OUTCOME_FAILED ||
                      (takes_all && verdict->measures.values[MEASURE_LARGEST] > 0);
        if (!is_due || !verdict->is_image_sound)
            continue;
        if (!update_pair(&comparison->pairs.items[index], verdict, err))
            return false;
        has_taken_all &= verdict->outcome == OUTCOME_UPDATED;
    }
    if (flickers && has_taken_all)
        comparison->sequence.outcome = OUTCOME_UPDATED;
    return true;
}

static bool guard_side(const struct comparison *comparison, enum side side, struct guard *guard,
                       struct error *err) {
    bool is_safe = guard_add_input(guard, comparison->options.paths[side], err);
    for (size_t index = 0; is_safe && index < comparison->pairs.count; index++)
        is_safe = guard_add_input(guard, comparison->pairs.items[index].paths[side], err);
    return is_safe;
}

static bool guard_updates(const struct comparison *comparison, struct guard *guard,
                          struct error *err) {
    bool is_safe = true;
    for (size_t index = 0; is_safe && index < comparison->pairs.count; index++)
        is_safe = guard_add_output(guard, "the updated reference",
                                   comparison->pairs.items[index].paths[SIDE_REFERENCE], err);
    return is_safe;
}

static bool guard_heat_maps(const struct comparison *comparison, struct guard *guard,
                            struct error *err) {
    const char *path = comparison->options.heat_path;
    if (!path || !comparison->pairs.are_from_folders)
        return guard_add_output(guard, "--diff", path, err);
    bool is_safe = guard_check_shared(guard, "--diff", path, err);
    for (size_t index = 0; is_safe && index < comparison->pairs.count; index++)
        is_safe = guard_add_output_in(guard, "--diff", path,
                                      heat_name(&comparison->pairs.items[index]).text, err);
    return is_safe;
}

static bool guard_report(const struct comparison *comparison, struct guard *guard,
                         struct error *err) {
    const char *folder = comparison->options.report_folder;
    bool is_safe = guard_check_shared(guard, "--report", folder, err);
    for (size_t index = 0; folder && is_safe && index < comparison->pairs.count; index++)
        for (enum side side = 0; is_safe && side <= SIDE_COUNT; side++)
            is_safe = guard_add_output_in(guard, "--report", folder,
                                          comparison_link(index, side).text, err);
    return is_safe;
}

/* References become inputs only after --update has named them, so it alone may replace them. */
bool comparison_plan(struct comparison *comparison, struct comparison_options options,
                     struct guard *guard, struct error *err) {
    *comparison = (struct comparison){.options = options,
                                      .has_default_limits = measures_are_none(&options.limits)};
    if (comparison->has_default_limits)
        comparison->options.limits = measures_default_limits();
    return pairs_find(&comparison->pairs, options.paths, options.updates, err) &&
           guard_side(comparison, SIDE_IMAGE, guard, err) &&
           (!options.updates || guard_updates(comparison, guard, err)) &&
           guard_side(comparison, SIDE_REFERENCE, guard, err) &&
           guard_heat_maps(comparison, guard, err) && guard_report(comparison, guard, err);
}

bool comparison_run(struct comparison *comparison, struct error *err) {
    comparison->verdicts = array_create(comparison->pairs.count, sizeof *comparison->verdicts);
    if (!comparison->verdicts)
        return error_out_of_memory(err);
    if (!judge_pairs(comparison, err))
        return false;
    sum_up(comparison);
    judge_flicker(comparison);
    if (comparison->options.updates && !update_references(comparison, err))
        return false;
    for (size_t index = 0; index < comparison->pairs.count; index++)
        comparison->counts[comparison->verdicts[index].outcome]++;
    return true;
}

void comparison_release(struct comparison *comparison) {
    pairs_release(&comparison->pairs);
    free(comparison->verdicts);
}

bool comparison_passes(const struct comparison *comparison) {
    return comparison->counts[OUTCOME_FAILED] == 0 &&
           comparison->sequence.outcome != OUTCOME_FAILED;
}

struct measure_text comparison_summary(const struct comparison *comparison) {
    struct measure_text summary = {"the sequence failed its limit on flicker"};
    enum outcome worst = 0;
    while (worst != OUTCOME_PASSED && comparison->counts[worst] == 0)
        worst++;
    size_t count = comparison->pairs.count;
    if (worst == OUTCOME_FAILED || comparison_passes(comparison))
        (void)snprintf(summary.text, sizeof summary.text, "%zu of %zu %s%s %s",
                       comparison->counts[worst], count,
                       worst == OUTCOME_UPDATED ? "reference" : "frame", count == 1 ? "" : "s",
                       outcome_name(worst));
    return summary;
}
