#include "render/app/files/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".patchlight-"

/* Each failed attempt means that another writer of the same file got its turn. */
enum { ATTEMPT_LIMIT = 100000 };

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

bool output_file_is_temporary(const char *path) {
    return strncmp(basename(path), TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) == 0;
}

/* The file's own name will not do as a part: it may be too long. */
char *output_file_temporary_path(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *result = NULL;
    if (asprintf(&result, "%.*s" TEMPORARY_PREFIX "%s.tmp", (int)(name - path), path,
                 digest_of_bytes(name, strlen(name)).text) < 0)
        return NULL;
    return result;
}

/* Waits for the lock, where the file system has locks. False if by then the name has gone or
 * belongs to another file. */
static bool lock_while_named(int descriptor, const char *path) {
    (void)flock(descriptor, LOCK_EX);
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* Waits for a living writer of the temporary, or removes that of a dead one. */
static bool clear_temporary(const char *path) {
    int descriptor = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENOENT || (errno == EACCES && unlink(path) == 0); /* another user's */
    bool is_clear = !lock_while_named(descriptor, path) || unlink(path) == 0 || errno == ENOENT;
    (void)close(descriptor);
    return is_clear;
}

/* A new, locked file, or -1. */
static int create_temporary(const char *path) {
    for (int attempt = 0; attempt < ATTEMPT_LIMIT; attempt++) {
        int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
        if (descriptor < 0 && (errno != EEXIST || !clear_temporary(path)))
            return -1;
        if (descriptor >= 0 && lock_while_named(descriptor, path))
            return descriptor;
        if (descriptor >= 0)
            (void)close(descriptor);
    }
    errno = EBUSY;
    return -1;
}

/* The stream has a descriptor of its own, so that the lock outlasts its closing. */
static FILE *open_temporary(struct output_file *file) {
    file->temporary_path = output_file_temporary_path(file->path);
    file->lock = file->temporary_path ? create_temporary(file->temporary_path) : -1;
    int descriptor = file->lock < 0 ? -1 : fcntl(file->lock, F_DUPFD_CLOEXEC, 0);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream && descriptor >= 0)
        (void)close(descriptor);
    return stream;
}

bool output_file_open(struct output_file *file, const char *path, struct error *err) {
    *file = (struct output_file){.path = path, .lock = -1};
    file->stream = is_written_in_place(path) ? fopen(path, "wbe") : open_temporary(file);
    if (file->stream)
        return true;
    output_file_fail(path, err);
    output_file_discard(file);
    return false;
}

static void release(struct output_file *file) {
    if (file->lock >= 0)
        (void)close(file->lock);
    free(file->temporary_path);
    *file = (struct output_file){.lock = -1};
}

void output_file_discard(struct output_file *file) {
    if (file->stream)
        (void)fclose(file->stream);
    if (file->temporary_path && file->lock >= 0)
        (void)unlink(file->temporary_path);
    release(file);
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
    release(file);
    return true;
}

bool output_file_digest(struct output_file *file, struct digest *digest) {
    return fflush(file->stream) == 0 &&
           digest_of_file(file->temporary_path ? file->temporary_path : file->path, digest);
}

void output_file_tidy(const char *path) {
    char *temporary_path = output_file_temporary_path(path);
    if (temporary_path)
        (void)clear_temporary(temporary_path);
    free(temporary_path);
}

bool output_file_make_folders(const char *path, struct error *err) {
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
    if (!output_file_make_folders(path, err) || !output_file_check_name(path, err))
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
