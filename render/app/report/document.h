/* Writing HTML, XML and other whole files. A write that fails is found when the file is saved. */
#ifndef RENDER_APP_REPORT_DOCUMENT_H
#define RENDER_APP_REPORT_DOCUMENT_H
#include <limits.h>
#include <stdio.h>

#include "geometry/base/error.h"

typedef void document_writer(FILE *stream, const void *subject);

/* The file appears whole or not at all. */
bool document_save(const char *path, document_writer *write, const void *subject,
                   struct error *err);
/* Formats a path, makes its folders, and tries whether a file can be written there. */
__attribute__((format(printf, 3, 4))) bool
document_prepare_path(char path[PATH_MAX], struct error *err, const char *format, ...);

/* For our own markup and numbers. Users' text goes through document_fill. */
__attribute__((format(printf, 2, 3))) void document_print(FILE *stream, const char *format, ...);
/* Puts the next text in place of each {}, escaped so that it stays text in an element or in a
 * quoted attribute. Bytes that XML forbids become question marks. */
void document_fill(FILE *stream, const char *markup, const char *const *texts);
#define TEXTS(...) ((const char *const[]){__VA_ARGS__})
#endif
