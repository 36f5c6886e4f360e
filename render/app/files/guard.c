#include "render/app/files/guard.h"

#include <jansson.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render/app/files/output_file.h"

enum { LINK_LIMIT = 40 }; /* as in Linux, so that a longer chain cannot be written through */

struct guard {
    json_t *inputs;  /* a hash table from identity to path */
    json_t *outputs; /* from resolved path to role and path */
    bool has_input_like_temporary;
    /* Frames come by the thousand in one folder, which is resolved once. */
    char folder[PATH_MAX], resolved_folder[PATH_MAX];
};

struct identity {
    char text[40];
};

static struct identity identity_of(const struct stat *status) {
    struct identity identity;
    (void)snprintf(identity.text, sizeof identity.text, "%jx:%jx", (uintmax_t)status->st_dev,
                   (uintmax_t)status->st_ino);
    return identity;
}

struct guard *guard_create(struct error *err) {
    struct guard *guard = calloc(1, sizeof *guard);
    if (guard && (guard->inputs = json_object()) && (guard->outputs = json_object()))
        return guard;
    guard_destroy(guard);
    error_out_of_memory(err);
    return NULL;
}

void guard_destroy(struct guard *guard) {
    if (!guard)
        return;
    json_decref(guard->inputs);
    json_decref(guard->outputs);
    free(guard);
}

/* Moves `resolved`, an absolute path without links in which the root is empty, along `path`.
 * realpath will not do: it stops at a folder that is still to be made, and at a dangling link. */
static bool walk(char resolved[PATH_MAX], const char *path, int *links_left) {
    if (*path == '/')
        *resolved = '\0';
    for (size_t length = 0; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        char *end = strchr(resolved, '\0'), target[PATH_MAX];
        if (length <= 2 && strspn(path, ".") == length) {
            if (length == 2 && *resolved)
                *strrchr(resolved, '/') = '\0';
            continue;
        }
        size_t room = PATH_MAX - (size_t)(end - resolved);
        if ((size_t)snprintf(end, room, "/%.*s", (int)length, path) >= room)
            return false;
        ssize_t target_length = readlink(resolved, target, sizeof target - 1);
        if (target_length < 0)
            continue;
        target[target_length] = *end = '\0';
        if (--*links_left < 0 || !walk(resolved, target, links_left))
            return false;
    }
    return true;
}

static bool resolve_folder(struct guard *guard, const char *path, int length) {
    char folder[PATH_MAX], resolved[PATH_MAX] = "";
    if (snprintf(folder, sizeof folder, "%.*s./", length, path) >= PATH_MAX)
        return false;
    if (strcmp(folder, guard->folder) == 0)
        return true;
    int links_left = LINK_LIMIT;
    if (*path != '/' && !getcwd(resolved, sizeof resolved))
        return false;
    if (strcmp(resolved, "/") == 0)
        *resolved = '\0';
    if (!walk(resolved, folder, &links_left))
        return false;
    memcpy(guard->folder, folder, sizeof folder);
    memcpy(guard->resolved_folder, resolved, sizeof resolved);
    return true;
}

/* A path that cannot be resolved stands for itself. */
static const char *resolve(struct guard *guard, const char *path, char resolved[PATH_MAX]) {
    const char *name = basename(path);
    int links_left = LINK_LIMIT;
    if (!resolve_folder(guard, path, (int)(name - path)))
        return path;
    memcpy(resolved, guard->resolved_folder, strlen(guard->resolved_folder) + 1);
    return walk(resolved, name, &links_left) ? resolved : path;
}

bool guard_add_input(struct guard *guard, const char *path, struct error *err) {
    struct stat status;
    char resolved[PATH_MAX];
    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return true;
    guard->has_input_like_temporary |= output_file_is_temporary(resolve(guard, path, resolved));
    return json_object_set_new_nocheck(guard->inputs, identity_of(&status).text,
                                       json_string_nocheck(path)) == 0 ||
           error_out_of_memory(err);
}

/* "new/../a.png" leads nowhere now, but to a.png once the folder is made. */
static bool find_file(const char *path, const char *resolved, struct stat *status) {
    return stat(path, status) == 0 || stat(resolved, status) == 0;
}

static bool spare_inputs(const struct guard *guard, const char *role, const char *path,
                         const struct stat *status, struct error *err) {
    const json_t *input = json_object_get(guard->inputs, identity_of(status).text);
    return !input || error_set(err, ERROR_INPUT, (struct place){0},
                               "%s '%s' would write over the input '%s'; choose another name", role,
                               path, json_string_value(input));
}

bool guard_check_shared(struct guard *guard, const char *role, const char *path,
                        struct error *err) {
    struct stat status;
    char resolved[PATH_MAX];
    return !path || !find_file(path, resolve(guard, path, resolved), &status) ||
           spare_inputs(guard, role, path, &status, err);
}

bool guard_check_standard_output(struct guard *guard, struct error *err) {
    struct stat status;
    return fstat(STDOUT_FILENO, &status) != 0 ||
           spare_inputs(guard, "standard output", "/dev/stdout", &status, err);
}

/* A temporary is always made anew, so only an input of that very name could be lost to it. */
static bool check_temporary(struct guard *guard, const char *path, struct error *err) {
    if (!guard->has_input_like_temporary)
        return true;
    char *temporary_path = output_file_temporary_path(path);
    bool is_safe = temporary_path
                       ? guard_check_shared(guard, "the temporary file", temporary_path, err)
                       : error_out_of_memory(err);
    free(temporary_path);
    return is_safe;
}

/* Hard links between outputs do no harm: renaming gives each name a file of its own. */
static bool claim(struct guard *guard, const char *role, const char *path, const char *resolved,
                  struct error *err) {
    char text[ERROR_CAUSE_CAPACITY / 2];
    (void)snprintf(text, sizeof text, "%s '%s'", role, path);
    const json_t *other = json_object_get(guard->outputs, resolved);
    if (other)
        return error_set(err, ERROR_INPUT, (struct place){0},
                         "%s would write over %s; choose another name", text,
                         json_string_value(other));
    return json_object_set_new_nocheck(guard->outputs, resolved, json_string_nocheck(text)) == 0 ||
           error_out_of_memory(err);
}

bool guard_add_output(struct guard *guard, const char *role, const char *path, struct error *err) {
    if (!path)
        return true;
    struct stat status;
    char buffer[PATH_MAX];
    const char *resolved = resolve(guard, path, buffer);
    bool exists = find_file(path, resolved, &status);
    if (exists && !spare_inputs(guard, role, path, &status, err))
        return false;
    return (exists && !S_ISREG(status.st_mode)) ||
           (check_temporary(guard, path, err) && claim(guard, role, path, resolved, err));
}

bool guard_add_output_in(struct guard *guard, const char *role, const char *folder,
                         const char *name, struct error *err) {
    char *path = NULL;
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        return error_out_of_memory(err);
    bool is_safe = guard_add_output(guard, role, path, err);
    free(path);
    return is_safe;
}

bool guard_is_same_file(const char *first, const char *second) {
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}
