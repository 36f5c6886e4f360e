#include "render/app/blender/exports.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "render/app/blender/blender.h"
#include "render/app/blender/scripts.h"
#include "render/app/farm/stop.h"
#include "render/app/files/json_file.h"
#include "render/app/files/output_file.h"

enum { RECORD_VERSION = 1, KEPT_SECONDS = 14 * 24 * 3600 };

/* The exports of one source are ROOT/KEY-??????, and ROOT/KEY is the lock for making one. */
struct shelf {
    const struct export_request *request;
    struct blender blender;
    struct path root;
    struct digest key;
};

static struct path find_root(void) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache == '/')
        return path_format("%s/patchlight/exports", cache);
    const struct passwd *user = home && *home == '/' ? NULL : getpwuid(getuid());
    return path_format("%s/.cache/patchlight/exports", user ? user->pw_dir : home ? home : "");
}

static bool find_shelf(struct shelf *shelf, struct error *err) {
    const char *source = shelf->request->source;
    struct stat status;
    if (stat(source, &status) != 0 || access(source, R_OK) != 0)
        return error_set(err, ERROR_INPUT, (struct place){source, 0}, "cannot read: %s",
                         strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(err, ERROR_INPUT, (struct place){source, 0}, "it is not a file");
    struct path whole = path_absolute(source);
    shelf->key = digest_of_bytes(whole.text, strlen(whole.text));
    shelf->root = find_root();
    return blender_find(&shelf->blender, shelf->request->blender, err);
}

/* Over NFS, a lock needs a file that is open for writing. */
static int open_lock(const char *folder) {
    return open(path_format("%s/lock", folder).text, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
}

static void release(struct export *export) {
    json_decref(export->record);
    if (export->lock >= 0)
        (void)close(export->lock);
    export->record = NULL;
    export->lock = -1;
}

/* Where the file system has no locks, nothing is ever removed either. */
static void hold(struct export *export, struct path folder) {
    export->files.folder = folder;
    export->lock = open_lock(folder.text);
    (void)flock(export->lock, LOCK_SH);
}

/* Empty for a file that is missing, which matters as much. */
static struct digest digest_of_input(const struct shelf *shelf, const char *path) {
    struct digest digest;
    inputs_announce(shelf->request->inputs, path);
    return digest_of_file(path, &digest) ? digest : (struct digest){0};
}

static bool holds_text(const json_t *value, const char *text) {
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

/* A machine with no Blender takes the export of any. */
static bool has_same_origin(const struct shelf *shelf, const json_t *record) {
    const char *identity = shelf->blender.identity.text, *path = NULL;
    if (json_integer_value(json_object_get(record, "version")) != RECORD_VERSION ||
        !holds_text(json_object_get(record, "exporter"), exporter_checksum) ||
        (*identity && !holds_text(json_object_get(record, "blender"), identity)) ||
        !holds_text(json_object_get(record, "source"),
                    digest_of_input(shelf, shelf->request->source).text))
        return false;
    json_t *digest = NULL;
    json_object_foreach(json_object_get(record, "inputs"), path, digest) {
        if (!holds_text(digest, digest_of_input(shelf, path).text))
            return false;
    }
    return true;
}

static struct path record_path(const struct export *export) {
    return path_format("%s/record.json", export->files.folder.text);
}

static bool is_current(const struct shelf *shelf, struct export *export) {
    export->record = json_load_file(record_path(export).text, 0, NULL);
    json_t *digests =
        has_same_origin(shelf, export->record) ? export_files_digests(&export->files) : NULL;
    bool is_whole = json_equal(digests, json_object_get(export->record, "files"));
    json_decref(digests);
    return is_whole;
}

static bool is_on_shelf(const struct shelf *shelf, const char *name) {
    size_t length = strlen(shelf->key.text);
    return strncmp(name, shelf->key.text, length) == 0 && name[length] == '-';
}

/* The date of a folder is that of its last use. */
static bool find_current(const struct shelf *shelf, struct export *export) {
    DIR *root = opendir(shelf->root.text);
    if (!root)
        return false;
    for (const struct dirent *entry; !export->record && (entry = readdir(root));) {
        struct path folder = path_format("%s/%s", shelf->root.text, entry->d_name);
        if (!is_on_shelf(shelf, entry->d_name) ||
            access(path_format("%s/record.json", folder.text).text, F_OK) != 0)
            continue;
        hold(export, folder);
        if (is_current(shelf, export))
            (void)utimensat(AT_FDCWD, folder.text, NULL, 0);
        else
            release(export);
    }
    (void)closedir(root);
    return export->record;
}

static void remove_unless_held(const char *folder) {
    int lock = open_lock(folder);
    if (lock < 0)
        return;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0)
        folder_remove(folder);
    (void)close(lock);
    (void)rmdir(folder); /* NFS keeps a file that is open */
}

/* Removes the earlier exports of this source, and any that has long been out of use. */
static void tidy(const struct shelf *shelf) {
    DIR *root = opendir(shelf->root.text);
    if (!root)
        return;
    for (const struct dirent *entry; (entry = readdir(root));) {
        struct path folder = path_format("%s/%s", shelf->root.text, entry->d_name);
        struct stat status;
        if (strcspn(entry->d_name, "-") == strlen(shelf->key.text) &&
            lstat(folder.text, &status) == 0 && S_ISDIR(status.st_mode) &&
            (is_on_shelf(shelf, entry->d_name) || time(NULL) - status.st_mtime > KEPT_SECONDS))
            remove_unless_held(folder.text);
    }
    (void)closedir(root);
}

/* Blender may have read a file before a change that came while it ran. No digest then matches. */
static json_t *describe_input(const struct shelf *shelf, const char *path, struct timespec start) {
    struct digest digest = digest_of_input(shelf, path);
    struct stat status;
    bool is_later = stat(path, &status) == 0 &&
                    (status.st_ctim.tv_sec == start.tv_sec ? status.st_ctim.tv_nsec > start.tv_nsec
                                                           : status.st_ctim.tv_sec > start.tv_sec);
    return is_later ? json_null() : json_string(digest.text);
}

/* NULL if memory runs out. */
static json_t *make_record(const struct shelf *shelf, const struct export *export,
                           const json_t *report, struct timespec start) {
    json_t *inputs = json_object(), *path = NULL;
    size_t index = 0;
    json_array_foreach(json_object_get(report, "inputs"), index, path) {
        const char *text = json_string_value(path);
        if (text && json_object_set_new(inputs, text, describe_input(shelf, text, start)) != 0) {
            json_decref(inputs);
            return NULL;
        }
    }
    // clang-format off
    return json_pack("{s:i, s:s, s:s, s:o, s:o, s:O, s:o}",
        "version", RECORD_VERSION,
        "exporter", exporter_checksum,
        "blender", shelf->blender.identity.text,
        "source", describe_input(shelf, shelf->request->source, start),
        "inputs", inputs,
        "warnings", json_object_get(report, "warnings"),
        "files", export_files_digests(&export->files));
    // clang-format on
}

static bool fill_folder(const struct shelf *shelf, struct export *export, struct error *err) {
    const struct export_request *request = shelf->request;
    struct stat lock;
    if (fstat(export->lock, &lock) != 0)
        return output_file_fail(export->files.folder.text, err);
    if (!request->is_quiet)
        (void)fprintf(stderr, "exporting %s with %s\n", request->source, shelf->blender.path.text);
    json_t *report = blender_export(&shelf->blender, request->source, &export->files, err);
    if (!report)
        return false;
    export->record = make_record(shelf, export, report, lock.st_ctim);
    json_decref(report);
    return export->record ? json_file_write(export->record, record_path(export).text, err)
                          : error_out_of_memory(err);
}

static bool refuse_root(const struct shelf *shelf, struct error *err) {
    return error_set(err, ERROR_SYSTEM, (struct place){shelf->root.text, 0},
                     "cannot keep an export here: %s; set XDG_CACHE_HOME to another folder",
                     strerror(errno));
}

static bool make(const struct shelf *shelf, struct export *export, struct error *err) {
    tidy(shelf);
    struct path folder = path_format("%s/%s-XXXXXX", shelf->root.text, shelf->key.text);
    if (!mkdtemp(folder.text))
        return refuse_root(shelf, err);
    hold(export, folder);
    stop_hold();
    bool is_made = fill_folder(shelf, export, err);
    if (!is_made) {
        release(export);
        folder_remove(folder.text);
    }
    stop_release();
    return is_made;
}

static bool make_in_turn(const struct shelf *shelf, struct export *export, struct error *err) {
    if (!*shelf->blender.path.text)
        return error_set(
            err, ERROR_SYSTEM, (struct place){shelf->request->source, 0},
            "reading it needs Blender 3.4 or later, and there is no 'blender' on PATH; "
            "install it, as with 'apt install blender', or name it with --blender");
    struct path path = path_format("%s/%s", shelf->root.text, shelf->key.text);
    (void)output_file_make_folders(path.text, err);
    int turn = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (turn < 0)
        return refuse_root(shelf, err);
    (void)flock(turn, LOCK_EX);
    bool is_there = find_current(shelf, export) || make(shelf, export, err);
    (void)close(turn);
    return is_there;
}

static void pass_on(const struct export_request *request, json_t *record) {
    const char *path = NULL;
    json_t *value = NULL;
    size_t index = 0;
    inputs_note_unread(request->inputs, request->source);
    json_object_foreach(json_object_get(record, "inputs"), path, value) {
        inputs_note_unread(request->inputs, path);
    }
    json_array_foreach(json_object_get(record, "warnings"), index, value) {
        if (json_is_string(value))
            messages_add(request->messages, MESSAGE_WARNING, (struct place){request->source, 0},
                         "%s", json_string_value(value));
    }
}

struct export *exports_open(const struct export_request *request, struct error *err) {
    struct export *export = calloc(1, sizeof *export);
    if (!export) {
        error_out_of_memory(err);
        return NULL;
    }
    const char *name = basename(request->source);
    (void)snprintf(export->files.name, sizeof export->files.name, "%.*s",
                   (int)(strrchr(name, '.') - name), name);
    export->lock = -1;
    struct shelf shelf = {.request = request};
    inputs_announce(request->inputs, request->source);
    if (!find_shelf(&shelf, err) ||
        !(find_current(&shelf, export) || make_in_turn(&shelf, export, err))) {
        exports_close(export);
        return NULL;
    }
    export->script = export_files_path(&export->files, EXPORT_SCRIPT);
    export->digests = json_object_get(export->record, "files");
    pass_on(request, export->record);
    return export;
}

void exports_close(struct export *export) {
    if (export)
        release(export);
    free(export);
}
