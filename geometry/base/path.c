#include "geometry/base/path.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

/* Respells `name`, the last part of `path`, as an entry of its folder that differs only in letter
 * case. Of several it takes the first in byte order, since folders list in no fixed order. */
static bool match_case(char *path, char *name) {
    char first_letter = *name;
    *name = '\0';
    DIR *folder = opendir(name == path ? "." : path);
    *name = first_letter;
    if (!folder)
        return false;
    bool is_found = false;
    struct span wanted = span_of(name);
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (span_is(wanted, entry->d_name) && (!is_found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, span_length(wanted));
            is_found = true;
        }
    (void)closedir(folder);
    return is_found;
}

/* Rewrites `path` from `part` on, one folder at a time. False if that leads to no file. */
static bool read_as_windows(char *path, char *part) {
    for (;;) {
        char *end = part + strcspn(part, "/\\");
        bool is_last = *end == '\0';
        *end = '\0';
        if (end != part && !exists(path) && !match_case(path, part))
            return false;
        if (is_last)
            return true;
        *end = '/';
        part = end + 1;
    }
}

char *path_resolve(const char *naming_file, struct span name) {
    const char *slash = strrchr(naming_file, '/');
    size_t folder_length =
        slash && !span_starts_with(name, "/") ? (size_t)(slash + 1 - naming_file) : 0;
    char *path = calloc(folder_length + span_length(name) + 1, 1);
    if (!path)
        return NULL;
    memcpy(path, naming_file, folder_length);
    if (span_length(name) > 0)
        memcpy(path + folder_length, name.begin, span_length(name));
    if (exists(path))
        return path;

    char *respelled = strdup(path);
    if (respelled && !read_as_windows(respelled, respelled + folder_length)) {
        free(respelled);
        return path;
    }
    free(path);
    return respelled;
}
