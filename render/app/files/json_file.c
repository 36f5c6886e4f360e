#include "render/app/files/json_file.h"

bool json_file_commit(const json_t *value, struct output_file *file, struct error *err) {
    if (json_dumpf(value, file->stream, JSON_SORT_KEYS) == 0)
        return output_file_commit(file, err);
    output_file_fail(file->path, err);
    output_file_discard(file);
    return false;
}

bool json_file_write(const json_t *value, const char *path, struct error *err) {
    struct output_file file;
    return output_file_make_folders(path, err) && output_file_open(&file, path, err) &&
           json_file_commit(value, &file, err);
}
