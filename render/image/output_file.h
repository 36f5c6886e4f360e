/* A file that appears whole or not at all: it is written under a temporary name, then renamed.
 * A link, a pipe or a device is written in place instead, since renaming would replace it. */
#ifndef RENDER_IMAGE_OUTPUT_FILE_H
#define RENDER_IMAGE_OUTPUT_FILE_H
#include <stdio.h>

#include "geometry/base/error.h"

struct output_file {
    FILE *stream;
    const char *path;     /* borrowed */
    char *temporary_path; /* NULL if written in place */
};

/* After success, exactly one of output_file_commit and output_file_discard must follow. */
bool output_file_open(struct output_file *file, const char *path, struct error *err);
/* Closes and renames. On failure nothing is left, and an earlier file of that name is unharmed. */
bool output_file_commit(struct output_file *file, struct error *err);
void output_file_discard(struct output_file *file);
/* Fills err for a write to `path` that has just failed and set errno. Returns false. */
bool output_file_fail(const char *path, struct error *err);

/* Makes the folders that lead to `path`, and tries whether a file can be written there. */
bool output_file_prepare(const char *path, struct error *err);
/* The cheap part of that, for more files in one folder: nothing unwritable has the name. */
bool output_file_check_name(const char *path, struct error *err);
#endif
