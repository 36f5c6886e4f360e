/* A comparison as documents. Each is a document_writer whose subject is a struct comparison. */
#ifndef RENDER_APP_COMPARE_COMPARISON_REPORT_H
#define RENDER_APP_COMPARE_COMPARISON_REPORT_H
#include <stdio.h>

/* The page links to the pictures that comparison_run left in the report's folder. */
void comparison_write_page(FILE *stream, const void *subject);
/* One test case for each pair, and one for flicker if that has a limit. */
void comparison_write_junit(FILE *stream, const void *subject);
#endif
