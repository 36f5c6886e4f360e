#include "geometry/base/path.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/array.h"

enum { MOST_FOLDERS_DROPPED = 32 };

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

static int hex_value(char digit) {
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = digit ? strchr(digits, digit) : NULL;
    return found ? (int)(found - digits) % 16 : -1;
}

void path_undo_escapes(char *text) {
    for (const char *from = text; (*text = *from) != '\0'; text++, from++)
        if (*from == '%' && hex_value(from[1]) >= 0 && hex_value(from[2]) >= 0) {
            *text = (char)(16 * hex_value(from[1]) + hex_value(from[2]));
            from += 2;
        }
}

/* NULL unless it exists. */
static char *find(const char *naming_file, const char *folder, const char *name) {
    char *joined = NULL;
    if (asprintf(&joined, "%s%s", folder, name) < 0)
        return NULL;
    char *path = path_resolve(naming_file, span_of(joined));
    free(joined);
    if (path && exists(path))
        return path;
    free(path);
    return NULL;
}

char *path_search(const char *naming_file, struct span name) {
    static const char *const folders[] = {"", "textures/", "../textures/"};
    char *path = path_resolve(naming_file, name);
    char *plain = path && !exists(path) ? strndup(name.begin, span_length(name)) : NULL;
    if (!plain)
        return path;
    path_undo_escapes(plain);
    const char *tail = plain + (span_starts_with(name, "file://") ? strlen("file://") : 0);
    char *found = find(naming_file, "", tail);
    for (int depth = 0; !found && strpbrk(tail, "/\\"); depth++) {
        tail = strpbrk(tail, "/\\") + 1;
        found = depth < MOST_FOLDERS_DROPPED && *tail ? find(naming_file, "", tail) : NULL;
    }
    for (size_t index = 0; !found && *tail && index < ARRAY_COUNT(folders); index++)
        found = find(naming_file, folders[index], tail);
    free(plain);
    if (found)
        free(path);
    return found ? found : path;
}
