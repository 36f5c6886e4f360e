#include "render/app/compare/comparison_report.h"

#include "render/app/compare/comparison.h"
#include "render/app/report/document.h"
#include "render/app/report/page.h"
#include "render/app/report/plot.h"

static void write_case(FILE *stream, const struct comparison *comparison, const char *name,
                       const struct verdict *verdict) {
    document_fill(stream, "  <testcase classname=\"{}\" name=\"{}\">\n",
                  TEXTS(comparison->options.paths[SIDE_REFERENCE], name));
    if (verdict->outcome == OUTCOME_FAILED)
        document_fill(stream, "    <failure message=\"{}\"/>\n", TEXTS(verdict->cause));
    document_fill(stream, "    <system-out>{}: {}</system-out>\n  </testcase>\n",
                  TEXTS(outcome_name(verdict->outcome), measures_format(&verdict->measures).text));
}

void comparison_write_junit(FILE *stream, const void *subject) {
    const struct comparison *comparison = subject;
    bool limits_flicker = !isnan(comparison->options.limits.values[MEASURE_FLICKER]);
    document_print(stream,
                   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite "
                   "name=\"patchlight compare\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n",
                   comparison->pairs.count + limits_flicker,
                   comparison->counts[OUTCOME_FAILED] +
                       (comparison->sequence.outcome == OUTCOME_FAILED));
    for (size_t index = 0; index < comparison->pairs.count; index++)
        write_case(stream, comparison, comparison->pairs.items[index].name,
                   &comparison->verdicts[index]);
    if (limits_flicker)
        write_case(stream, comparison, "flicker", &comparison->sequence);
    document_print(stream, "</testsuite>\n</testsuites>\n");
}

static void write_summary(FILE *stream, const struct comparison *comparison) {
    const struct verdict *sequence = &comparison->sequence;
    page_verdict(stream, comparison_passes(comparison), comparison_summary(comparison).text,
                 sequence->outcome == OUTCOME_FAILED ? sequence->cause
                 : comparison->has_default_limits    ? "The limits are the defaults."
                                                     : "");
    document_print(stream, "<div class=figures>\n");
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (!isnan(sequence->measures.values[measure]))
            page_figure(stream, measure_kind(measure)->title,
                        measure_format(measure, sequence->measures.values[measure]).text);
    if (comparison->pairs.count > 1 && comparison->worst_index < comparison->pairs.count)
        page_figure(stream, "worst frame", comparison->pairs.items[comparison->worst_index].name);
    document_print(stream, "</div>\n");
}

static void write_limits(FILE *stream, const struct comparison *comparison) {
    document_print(stream, "<tr class=limits><td>limits<td>");
    for (enum measure measure = 0; measure < MEASURE_FLICKER; measure++) {
        double limit = comparison->options.limits.values[measure];
        document_print(stream, "<td>");
        if (!isnan(limit))
            document_print(stream, "%s%g%s",
                           measure_kind(measure)->is_better_higher ? "&ge; "
                           : measure == MEASURE_BIAS               ? "&plusmn;"
                                                                   : "&le; ",
                           limit, measure_kind(measure)->unit);
    }
    document_print(stream, "\n");
}

static void write_row(FILE *stream, const struct comparison *comparison, size_t index) {
    const struct verdict *verdict = &comparison->verdicts[index];
    struct comparison_link links[] = {comparison_link(index, SIDE_IMAGE),
                                      comparison_link(index, SIDE_REFERENCE),
                                      comparison_link(index, SIDE_COUNT)};
    page_row(stream,
             (struct view){.number = index,
                           .name = comparison->pairs.items[index].name,
                           .remark = verdict->cause,
                           .picture = verdict->is_read[SIDE_IMAGE] ? links[0].text : "",
                           .reference = verdict->is_read[SIDE_REFERENCE] ? links[1].text : "",
                           .heat = verdict_is_measured(verdict) ? links[2].text : "",
                           .is_first_shown = index == comparison->worst_index &&
                                             verdict->outcome == OUTCOME_FAILED});
    document_fill(stream, "<td><span class=\"badge {}\">{}</span>",
                  TEXTS(outcome_name(verdict->outcome), outcome_name(verdict->outcome)));
    for (enum measure measure = 0; measure < MEASURE_FLICKER; measure++)
        page_cell(stream, measure_format(measure, verdict->measures.values[measure]).text,
                  measure_fails(measure, &verdict->measures, &comparison->options.limits));
    document_print(stream, "\n");
}

static void write_table(FILE *stream, const struct comparison *comparison) {
    document_print(
        stream, "<section><h2>Frames</h2><div class=scroll><table>\n<thead><tr><th>name<th>result");
    for (enum measure measure = 0; measure < MEASURE_FLICKER; measure++)
        document_fill(stream, "<th>{}", TEXTS(measure_kind(measure)->title));
    write_limits(stream, comparison);
    document_print(stream, "<tbody>\n");
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        for (size_t index = 0; index < comparison->pairs.count; index++)
            if (comparison->verdicts[index].outcome == outcome)
                write_row(stream, comparison, index);
    document_print(
        stream,
        "</table></div><p class=note>Errors are in sRGB levels, of which white has 255. The "
        "threshold is %g. Choose a row to see it below.</section>\n",
        comparison->options.threshold);
}

static struct plot_point frame_point(const void *subject, size_t index) {
    const struct comparison *comparison = subject;
    const struct verdict *verdict = &comparison->verdicts[index];
    return (struct plot_point){.x = (double)index + 1,
                               .y = verdict->measures.values[MEASURE_PSNR],
                               .name = comparison->pairs.items[index].name,
                               .style = outcome_name(verdict->outcome)};
}

void comparison_write_page(FILE *stream, const void *subject) {
    const struct comparison *comparison = subject;
    page_begin(stream, "Comparison", "<code>{}</code> against <code>{}</code>",
               comparison->options.paths);
    write_summary(stream, comparison);
    write_table(stream, comparison);
    page_viewer(stream, false);
    if (comparison->pairs.count > 2 && comparison->worst_index < comparison->pairs.count)
        plot_write(stream, &(struct plot){.title = "Error by frame",
                                          .x_title = "place in the sequence",
                                          .y_title = "PSNR, dB",
                                          .subject = comparison,
                                          .point = frame_point,
                                          .count = comparison->pairs.count,
                                          .floor = comparison->options.limits.values[MEASURE_PSNR],
                                          .ceiling = NAN});
    page_end(stream);
}
