/* A file that appears whole or not at all: it is written under a temporary name, then renamed.
 * That name follows from the file's own, and is locked while in use. So writers of one file take
 * turns, and the next one removes what a killed one left.
 * A link, a pipe or a device is written in place instead, since renaming would replace it. */
#ifndef RENDER_APP_FILES_OUTPUT_FILE_H
#define RENDER_APP_FILES_OUTPUT_FILE_H
#include <stdio.h>

#include "geometry/base/digest.h"
#include "geometry/base/error.h"

struct output_file {
    FILE *stream;
    const char *path;     /* borrowed */
    char *temporary_path; /* NULL if written in place */
    int lock;             /* a descriptor of the temporary, or -1 */
};

/* After success, exactly one of output_file_commit and output_file_discard must follow. */
bool output_file_open(struct output_file *file, const char *path, struct error *err);
/* Closes and renames. On failure nothing is left, and an earlier file of that name is unharmed. */
bool output_file_commit(struct output_file *file, struct error *err);
void output_file_discard(struct output_file *file);
/* Of what has been written so far. False if that cannot be read back, as from a pipe. */
bool output_file_digest(struct output_file *file, struct digest *digest);
/* Removes what a killed writer of `path` left, without writing it anew. */
void output_file_tidy(const char *path);
/* The name under which `path` is written. The caller frees it. NULL if memory runs out. */
char *output_file_temporary_path(const char *path);
/* Whether the name could be such a one. */
bool output_file_is_temporary(const char *path);
/* Fills err for a write to `path` that has just failed and set errno. Returns false. */
bool output_file_fail(const char *path, struct error *err);

/* Makes the folders that lead to `path`. */
bool output_file_make_folders(const char *path, struct error *err);
/* The same, and tries whether a file can be written there. */
bool output_file_prepare(const char *path, struct error *err);
/* The cheap part of that, for more files in one folder: nothing unwritable has the name. */
bool output_file_check_name(const char *path, struct error *err);
#endif
