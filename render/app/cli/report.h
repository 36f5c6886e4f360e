/* Errors, warnings and notes on standard error, as "file:line: kind: text". */
#ifndef RENDER_APP_CLI_REPORT_H
#define RENDER_APP_CLI_REPORT_H
#include "geometry/base/messages.h"

struct report {
    struct messages messages;
    size_t printed_count;
    bool is_strict;    /* warnings are errors */
    bool is_held_back; /* nothing is printed for now */
};

bool report_has_news(const struct report *report);
/* Prints the messages added since the last call. */
void report_print(struct report *report);
/* The same; then fills err and returns false if strictness makes any warning so far an error. */
bool report_check(struct report *report, struct error *err);
/* Gives up the messages that were held back. */
void report_skip(struct report *report);
void report_error(const struct error *err);

/* The ending of a noun that follows `count`. */
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
#endif
