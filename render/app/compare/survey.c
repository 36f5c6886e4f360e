#include "render/app/compare/survey.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "render/app/compare/difference.h"
#include "render/app/report/contact_sheet.h"
#include "render/app/report/document.h"

/* The path tracer is also tried with these fractions of the truth's samples. */
enum { FEWER_SAMPLES = 16, FEWEST_SAMPLES = 64 };
enum { MOST_DEFAULT_SAMPLES = 4096 };

static const struct trial settings[] = {
    {.level = "wire"},
    {.level = "flat"},
    {.level = "direct"},
    {"radiosity", .quality = "draft"},
    {"radiosity", .quality = "good"},
    {"twopass", .quality = "draft", .detail_pixels = 4},
    {"twopass", .quality = "draft"},
    {"twopass", .quality = "good", .detail_pixels = 16},
    {"twopass", .quality = "good", .detail_pixels = 4},
    {"twopass", .quality = "good", .detail_pixels = 1},
    {"twopass", .quality = "good"},
    {"twopass", .quality = "final"},
};

static void add_trial(struct survey *survey, struct trial trial) {
    char stem[TRIAL_TEXT_CAPACITY / 2] = "";
    for (size_t from = 0, to = 0; trial.name[from] && to + 1 < sizeof stem; from++)
        if (trial.name[from] != ',')
            stem[to++] = (char)(trial.name[from] == ' ' ? '-' : trial.name[from]);
    (void)snprintf(trial.picture, sizeof trial.picture, "%s.png", stem);
    (void)snprintf(trial.heat, sizeof trial.heat, "heat/%s.png", stem);

    char *options = trial.options;
    size_t capacity = sizeof trial.options, length = 0;
    if (trial.level)
        length += (size_t)snprintf(options, capacity, "--level %s", trial.level);
    if (trial.quality)
        length +=
            (size_t)snprintf(options + length, capacity - length, " --quality %s", trial.quality);
    if (trial.detail_pixels > 0)
        length += (size_t)snprintf(options + length, capacity - length, " --detail %g",
                                   trial.detail_pixels);
    if (trial.sample_count)
        (void)snprintf(options + length, capacity - length, " --spp %u", trial.sample_count);

    trial.seconds = trial.memory_bytes = trial.triangle_count = trial.patch_count = NAN;
    trial.measures = measures_none();
    survey->trials[survey->count++] = trial;
}

void survey_try(struct survey *survey, const char *level, const char *quality, double detail_pixels,
                uint32_t sample_count) {
    struct trial trial = {level, sample_count ? NULL : quality, detail_pixels,
                          .sample_count = sample_count};
    int length = sample_count
                     ? snprintf(trial.name, sizeof trial.name, "%s %u spp", level, sample_count)
                     : snprintf(trial.name, sizeof trial.name, "%s%s%s", level, quality ? " " : "",
                                quality ? quality : "");
    if (detail_pixels > 0)
        (void)snprintf(trial.name + length, sizeof trial.name - (size_t)length, ", detail %g",
                       detail_pixels);
    for (size_t index = 0; index < survey->count; index++)
        if (strcmp(survey->trials[index].name, trial.name) == 0)
            return;
    add_trial(survey, trial);
}

static void add_usual_trials(struct survey *survey, uint32_t truth_sample_count) {
    for (const struct trial *trial = settings; trial < settings + ARRAY_COUNT(settings); trial++)
        survey_try(survey, trial->level, trial->quality, trial->detail_pixels, 0);
    if (truth_sample_count >= FEWEST_SAMPLES)
        survey_try(survey, "path", NULL, 0, truth_sample_count / FEWEST_SAMPLES);
    if (truth_sample_count >= FEWER_SAMPLES)
        survey_try(survey, "path", NULL, 0, truth_sample_count / FEWER_SAMPLES);
}

/* A power of two, such that the truth takes minutes at any size, not hours. */
static uint32_t default_sample_count(const struct survey *survey) {
    const double path_budget = 80e6;
    uint32_t count = MOST_DEFAULT_SAMPLES;
    while (count > FEWEST_SAMPLES && (double)count * survey->width * survey->height > path_budget)
        count /= 2;
    return count;
}

void survey_plan(struct survey *survey, uint32_t truth_sample_count, bool is_truth_given) {
    _Static_assert(ARRAY_COUNT(settings) + 3 <= SURVEY_TRIAL_LIMIT, "three more trials follow");
    if (truth_sample_count == 0)
        truth_sample_count = default_sample_count(survey);
    if (survey->count == 0)
        add_usual_trials(survey, truth_sample_count);
    add_trial(survey, is_truth_given ? (struct trial){.name = "ground truth"}
                                     : (struct trial){.level = "path",
                                                      .sample_count = truth_sample_count,
                                                      .name = "ground truth"});
}

/* Also puts the picture on the sheet. */
static bool read_trial(const struct survey *survey, size_t index, struct contact_sheet *sheet,
                       struct encoded *encoded, struct error *err) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", survey->folder, survey->trials[index].picture);
    struct image *image = image_file_read(path, err);
    if (!image)
        return false;
    free(image->alpha); /* a given truth may have one, but no setting renders any */
    image->alpha = NULL;
    bool is_placed = (image->width == survey->width && image->height == survey->height) ||
                     error_set(err, ERROR_INPUT, (struct place){path, 0},
                               "not %ux%u like the others: did the scene change during the run?",
                               survey->width, survey->height);
    if (is_placed && contact_sheet_place(sheet, index, image, err))
        return encoded_take(encoded, image, path, err);
    image_destroy(image);
    return false;
}

static bool measure_trial(struct survey *survey, size_t index, const struct encoded *truth,
                          struct contact_sheet *sheet, struct error *err) {
    struct trial *trial = &survey->trials[index];
    struct encoded picture = {0};
    char path[PATH_MAX];
    bool done =
        read_trial(survey, index, sheet, &picture, err) &&
        difference_measure(&picture, truth, DIFFERENCE_DEFAULT_THRESHOLD, &trial->measures, err) &&
        document_prepare_path(path, err, "%s/%s", survey->folder, trial->heat) &&
        difference_write_heat_map(&picture, truth, path, IMAGE_FORMAT_PNG, err);
    encoded_release(&picture);
    return done;
}

static bool save_sheet(const struct survey *survey, struct contact_sheet *sheet,
                       struct error *err) {
    for (size_t index = 0; index < survey->count; index++) {
        const struct trial *trial = &survey->trials[index];
        char figures[TRIAL_TEXT_CAPACITY] = "";
        if (trial->level)
            (void)snprintf(figures, sizeof figures, "%.2f s   %.16s", trial->seconds,
                           measure_format(MEASURE_PSNR, trial->measures.values[MEASURE_PSNR]).text);
        contact_sheet_caption(sheet, index, trial->name, figures);
    }
    char path[PATH_MAX];
    return document_prepare_path(path, err, "%s/" SURVEY_SHEET_NAME, survey->folder) &&
           image_file_write(sheet->image, path, IMAGE_FORMAT_PNG, err);
}

/* A render of n samples is the start of the truth's N, so the two differ by a variance of
 * s^2 (1/n - 1/N), while the truth's own is s^2 / N. Stratified samples do a little better. */
static double estimate_truth_psnr(const struct survey *survey) {
    const struct trial *truth = &survey->trials[survey->count - 1], *noisy = truth - 1;
    if (!noisy->sample_count || noisy->sample_count >= truth->sample_count ||
        noisy->detail_pixels > 0)
        return NAN;
    return measure_psnr_of(noisy->measures.values[MEASURE_RMSE] /
                           sqrt((double)truth->sample_count / noisy->sample_count - 1));
}

/* A detail that removed no triangle differs from the full one only by the noise of the clock. */
static bool saves_nothing(const struct survey *survey, const struct trial *trial) {
    for (size_t index = 0; trial->detail_pixels > 0 && index + 1 < survey->count; index++)
        if (survey->trials[index].detail_pixels == 0 &&
            strncmp(survey->trials[index].name, trial->name, strcspn(trial->name, ",")) == 0 &&
            survey->trials[index].triangle_count == trial->triangle_count)
            return true;
    return false;
}

static const struct trial *find_cheapest(const struct survey *survey) {
    const struct trial *cheapest = NULL;
    for (const struct trial *trial = survey->trials; trial < survey->trials + survey->count;
         trial++)
        if (trial->measures.values[MEASURE_PSNR] >= survey->least_psnr &&
            !saves_nothing(survey, trial) && (!cheapest || trial->seconds < cheapest->seconds))
            cheapest = trial;
    return cheapest;
}

bool survey_measure(struct survey *survey, struct error *err) {
    struct contact_sheet sheet;
    struct encoded truth = {0};
    bool done =
        contact_sheet_open(&sheet, survey->count, (double)survey->width / survey->height, err) &&
        read_trial(survey, survey->count - 1, &sheet, &truth, err);
    for (size_t index = 0; done && index + 1 < survey->count; index++)
        done = measure_trial(survey, index, &truth, &sheet, err);
    done = done && save_sheet(survey, &sheet, err);
    encoded_release(&truth);
    image_destroy(sheet.image);
    survey->truth_psnr = estimate_truth_psnr(survey);
    survey->cheapest = find_cheapest(survey);
    return done;
}

struct measure_text survey_summary(const struct survey *survey) {
    struct measure_text summary;
    if (survey->cheapest)
        (void)snprintf(summary.text, sizeof summary.text,
                       "the cheapest setting that reaches %g dB: %s", survey->least_psnr,
                       survey->cheapest->options);
    else
        (void)snprintf(summary.text, sizeof summary.text, "no setting reaches %g dB",
                       survey->least_psnr);
    return summary;
}
