#include "render/image/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_errno(const char *path, const char *action, struct error *err) {
    char buffer[256];
    return error_set(err, ERROR_SYSTEM, (struct place){path, 0}, "cannot %s: %s", action,
                     strerror_r(errno, buffer, sizeof buffer));
}

bool output_file_fail(const char *path, struct error *err) {
    return fail_with_errno(path, "write", err);
}

static bool is_written_in_place(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* The name is random because jobs on several machines may share a folder. mkstemp will not do:
 * it ignores the umask, so that nobody else could read the frames. */
static char *make_temporary_path(const char *path) {
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0;
    uint64_t token = 0;
    char *result = NULL;
    if (getentropy(&token, sizeof token) != 0 ||
        asprintf(&result, "%.*s.patchlight-%016" PRIx64 ".tmp", folder_length, path, token) < 0)
        return NULL;
    return result;
}

bool output_file_open(struct output_file *file, const char *path, struct error *err) {
    *file = (struct output_file){.path = path};
    if (is_written_in_place(path))
        file->stream = fopen(path, "wbe");
    else if ((file->temporary_path = make_temporary_path(path)))
        file->stream = fopen(file->temporary_path, "wbxe");
    if (file->stream)
        return true;
    output_file_fail(path, err);
    free(file->temporary_path);
    return false;
}

void output_file_discard(struct output_file *file) {
    if (file->stream)
        (void)fclose(file->stream);
    if (file->temporary_path)
        (void)unlink(file->temporary_path);
    free(file->temporary_path);
    *file = (struct output_file){0};
}

bool output_file_commit(struct output_file *file, struct error *err) {
    bool lost_bytes = ferror(file->stream);
    bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    if (lost_bytes || !closed ||
        (file->temporary_path && rename(file->temporary_path, file->path) != 0)) {
        output_file_fail(file->path, err);
        output_file_discard(file);
        return false;
    }
    free(file->temporary_path);
    *file = (struct output_file){0};
    return true;
}

static bool make_folders_of(const char *path, struct error *err) {
    char *folder = strdup(path);
    if (!folder)
        return error_out_of_memory(err);
    bool made = true;
    char *slash = folder + strspn(folder, "/");
    while (made && (slash = strchr(slash, '/'))) {
        *slash = '\0';
        if (access(folder, F_OK) != 0 && mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
            made = fail_with_errno(folder, "make the folder", err);
        *slash++ = '/';
    }
    free(folder);
    return made;
}

bool output_file_check_name(const char *path, struct error *err) {
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT || output_file_fail(path, err);
    if (S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return output_file_fail(path, err);
    }
    return !is_written_in_place(path) || access(path, W_OK) == 0 || output_file_fail(path, err);
}

bool output_file_prepare(const char *path, struct error *err) {
    if (!make_folders_of(path, err) || !output_file_check_name(path, err))
        return false;
    if (is_written_in_place(path))
        return true;
    struct output_file trial;
    if (!output_file_open(&trial, path, err))
        return false;
    /* A full disk still takes an empty file. */
    bool has_room = (fputc('\n', trial.stream) != EOF && fflush(trial.stream) == 0) ||
                    output_file_fail(path, err);
    output_file_discard(&trial);
    return has_room;
}
