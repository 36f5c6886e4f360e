/* A small JSON file that appears whole or not at all. */
#ifndef RENDER_APP_FILES_JSON_FILE_H
#define RENDER_APP_FILES_JSON_FILE_H
#include <jansson.h>

#include "render/app/files/output_file.h"

/* Writes the value with its keys in order, and commits or discards the file. */
bool json_file_commit(const json_t *value, struct output_file *file, struct error *err);
/* The same from the start, with any folders that are missing. */
bool json_file_write(const json_t *value, const char *path, struct error *err);
#endif
