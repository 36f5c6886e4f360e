/* The parts of an HTML report. A page needs no network, and only its viewer needs scripts.
 * Every string but `subtitle_markup` is text, and is escaped. */
#ifndef RENDER_APP_REPORT_PAGE_H
#define RENDER_APP_REPORT_PAGE_H
#include <stdbool.h>
#include <stdio.h>

/* What the viewer shows when a row is chosen. So does any element with the same data-view. */
struct view {
    size_t number;
    const char *name, *remark;
    const char *picture, *reference, *heat; /* relative links; empty for none */
    bool is_first_shown;                    /* if none is, the first row is */
};

/* The texts fill the subtitle, as in document_fill. */
void page_begin(FILE *stream, const char *title, const char *subtitle_markup,
                const char *const *texts);
void page_verdict(FILE *stream, bool is_good, const char *headline, const char *remark);
/* A large number with its title, for a <div class=figures>. */
void page_figure(FILE *stream, const char *title, const char *value);
/* Opens a table's row, and writes its first cell. */
void page_row(FILE *stream, struct view view);
void page_cell(FILE *stream, const char *text, bool is_bad);
/* A wipe between a row's picture and its reference, or any other row's if `chooses_both`. */
void page_viewer(FILE *stream, bool chooses_both);
void page_end(FILE *stream);
#endif
