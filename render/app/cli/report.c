#include "render/app/cli/report.h"

#include <ctype.h>
#include <stdio.h>

/* Messages quote the input, whose control bytes must not split a line or drive the terminal. */
static void print_text(const char *text) {
    for (; *text; text++)
        (void)fputc(iscntrl((unsigned char)*text) && *text != '\t' ? '?' : *text, stderr);
}

static void print_message(const char *file, size_t line, const char *kind, const char *text) {
    print_text(*file ? file : "patchlight");
    if (*file && line > 0)
        (void)fprintf(stderr, ":%zu", line);
    (void)fprintf(stderr, ": %s: ", kind);
    print_text(text);
    (void)fputc('\n', stderr);
}

bool report_has_news(const struct report *report) {
    return report->printed_count < report->messages.count;
}

void report_print(struct report *report) {
    const char *const kinds[] = {[MESSAGE_NOTE] = "note",
                                 [MESSAGE_WARNING] = report->is_strict ? "error" : "warning",
                                 [MESSAGE_ERROR] = "error"};
    while (!report->is_held_back && report_has_news(report)) {
        const struct message *message = &report->messages.items[report->printed_count++];
        print_message(message->file, message->line, kinds[message->kind], message->text);
    }
}

bool report_check(struct report *report, struct error *err) {
    report_print(report);
    size_t count = report->messages.warning_count;
    return !report->is_strict || count == 0 ||
           error_set(err, ERROR_INPUT, (struct place){0}, "stopped by %zu warning%s under --strict",
                     count, plural(count));
}

void report_skip(struct report *report) {
    if (report->is_held_back)
        report->printed_count = report->messages.count;
}

void report_error(const struct error *err) {
    print_message(err->file, err->line, "error", err->cause);
}
