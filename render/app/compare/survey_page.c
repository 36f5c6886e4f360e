#include <math.h>
#include <string.h>

#include "render/app/compare/survey.h"
#include "render/app/report/document.h"
#include "render/app/report/heat.h"
#include "render/app/report/page.h"
#include "render/app/report/plot.h"

static const enum measure shown_measures[] = {MEASURE_PSNR, MEASURE_SSIM, MEASURE_OVER,
                                              MEASURE_BIAS, MEASURE_COUNT};

static bool is_truth(const struct survey *survey, size_t index) {
    return index + 1 == survey->count;
}

/* The cheapest, or else what `render` does by default. */
static bool is_first_shown(const struct survey *survey, const struct trial *trial) {
    return survey->cheapest ? trial == survey->cheapest : strcmp(trial->name, "twopass good") == 0;
}

static void write_cost(FILE *stream, double value, int decimal_count) {
    document_print(stream, "<td>");
    if (!isnan(value))
        document_print(stream, "%.*f", decimal_count, value);
}

static void write_row(FILE *stream, const struct survey *survey, size_t index) {
    const struct trial *trial = &survey->trials[index];
    page_row(stream, (struct view){.number = index,
                                   .name = trial->name,
                                   .remark = is_truth(survey, index) ? trial->options : "",
                                   .picture = trial->picture,
                                   .reference = "",
                                   .heat = is_truth(survey, index) ? "" : trial->heat,
                                   .is_first_shown = is_first_shown(survey, trial)});
    document_print(stream, "<td>");
    if (trial == survey->cheapest)
        document_print(stream, "<span class=\"badge passed\">cheapest</span>");
    write_cost(stream, trial->seconds, 2);
    write_cost(stream, ldexp(trial->memory_bytes, -20), 0);
    write_cost(stream, trial->triangle_count, 0);
    write_cost(stream, trial->patch_count, 0);
    const double *values = trial->measures.values;
    for (const enum measure *measure = shown_measures; *measure != MEASURE_COUNT; measure++)
        page_cell(stream, measure_format(*measure, values[*measure]).text,
                  *measure == MEASURE_PSNR && values[*measure] < survey->least_psnr);
    document_print(stream, "\n");
}

static void write_table(FILE *stream, const struct survey *survey) {
    document_print(stream,
                   "<section><h2>Settings</h2><div class=scroll><table>\n<thead><tr><th>setting"
                   "<th><th>seconds<th>MiB<th>triangles<th>patches");
    for (const enum measure *measure = shown_measures; *measure != MEASURE_COUNT; measure++)
        document_fill(stream, "<th>{}", TEXTS(measure_kind(*measure)->title));
    document_print(stream, "<tbody>\n");
    for (size_t index = 0; index < survey->count; index++)
        write_row(stream, survey, index);
    document_print(stream, "</table></div><p class=note>Time and peak memory are those of a whole "
                           "process that renders this one frame. ");
    if (!isnan(survey->truth_psnr))
        document_print(stream,
                       "The ground truth's own noise is about %.0f dB: a PSNR near that says "
                       "more about the truth than about the setting. ",
                       survey->truth_psnr);
    document_print(stream, "Choose a row or a point to see it.</section>\n");
}

static struct plot_point trial_point(const void *subject, size_t index) {
    const struct survey *survey = subject;
    const struct trial *trial = &survey->trials[index];
    double psnr = trial->measures.values[MEASURE_PSNR];
    return (struct plot_point){.x = trial->seconds,
                               .y = psnr,
                               .name = trial->name,
                               .style = isnan(survey->least_psnr)   ? "plain"
                                        : psnr < survey->least_psnr ? "failed"
                                                                    : "passed"};
}

static void write_gallery(FILE *stream, const struct survey *survey) {
    document_print(stream, "<section><div class=controls><h2>Where the error is</h2>");
    heat_write_legend(stream);
    document_print(stream, "</div><div class=gallery>\n");
    for (size_t index = 0; !is_truth(survey, index); index++) {
        const struct trial *trial = &survey->trials[index];
        document_print(stream, "<figure data-view=%zu>", index);
        document_fill(
            stream,
            "<img src=\"{}\" alt=\"heat "
            "map\"><figcaption>{}<small>{}</small></figcaption></figure>\n",
            TEXTS(trial->heat, trial->name,
                  measure_format(MEASURE_PSNR, trial->measures.values[MEASURE_PSNR]).text));
    }
    document_print(stream, "</div></section>\n");
}

void survey_write_page(FILE *stream, const void *subject) {
    const struct survey *survey = subject;
    char frame[TRIAL_TEXT_CAPACITY];
    (void)snprintf(frame, sizeof frame, "frame %u at %ux%u", survey->frame, survey->width,
                   survey->height);
    page_begin(stream, "Levels of detail",
               "<code>{}</code>, {} &middot; <a href=" SURVEY_SHEET_NAME ">contact sheet</a> "
               "&middot; <a href=" SURVEY_JSON_NAME ">JSON</a>",
               TEXTS(survey->scene_path, frame));
    if (!isnan(survey->least_psnr))
        page_verdict(stream, survey->cheapest != NULL, survey_summary(survey).text, "");
    write_table(stream, survey);
    page_viewer(stream, true);
    plot_write(stream, &(struct plot){.title = "Error against time",
                                      .x_title = "seconds",
                                      .y_title = "PSNR, dB",
                                      .subject = survey,
                                      .point = trial_point,
                                      .count = survey->count,
                                      .is_scatter = true,
                                      .floor = survey->least_psnr,
                                      .ceiling = survey->truth_psnr,
                                      .ceiling_title = "the truth's own noise"});
    write_gallery(stream, survey);
    page_end(stream);
}
