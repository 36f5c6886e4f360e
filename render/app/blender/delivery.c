#include "render/app/blender/delivery.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render/app/files/json_file.h"

enum { RECORD_VERSION = 1 };

struct delivery {
    const struct export *export;
    const struct export_files *target;
    json_t *present, *recorded; /* the digests in the target, now and as they were delivered */
};

enum action { ACTION_NONE, ACTION_WRITE, ACTION_KEEP_EDIT, ACTION_REFUSE };

static enum action action_for(const struct delivery *delivery, const char *ending) {
    const json_t *wanted = json_object_get(delivery->export->digests, ending),
                 *present = json_object_get(delivery->present, ending),
                 *recorded = json_object_get(delivery->recorded, ending);
    struct stat status;
    if (json_equal(present, wanted))
        return ACTION_NONE;
    if (json_equal(present, recorded) ||
        lstat(export_files_path(delivery->target, ending).text, &status) != 0)
        return ACTION_WRITE;
    return present && json_equal(recorded, wanted) ? ACTION_KEEP_EDIT : ACTION_REFUSE;
}

static bool check_way(const struct delivery *delivery, struct messages *messages,
                      struct error *err) {
    const char *ending = NULL;
    json_t *digest = NULL;
    json_object_foreach(delivery->export->digests, ending, digest) {
        struct path path = export_files_path(delivery->target, ending);
        enum action action = action_for(delivery, ending);
        if (action == ACTION_REFUSE)
            return error_set(
                err, ERROR_INPUT, (struct place){path.text, 0},
                "%s, and the export would write over it; move it, or choose another folder",
                json_object_get(delivery->recorded, ending) ? "it has been edited"
                                                            : "no export made it");
        if (action == ACTION_KEEP_EDIT)
            messages_add(messages, MESSAGE_NOTE, (struct place){path.text, 0},
                         "it has been edited, and is kept; remove it to have it as exported");
    }
    return true;
}

static bool copy_stream(FILE *source, const char *path, struct error *err) {
    struct output_file file;
    if (!output_file_make_folders(path, err) || !output_file_open(&file, path, err))
        return false;
    char bytes[BUFSIZ];
    size_t count = 0;
    while ((count = fread(bytes, 1, sizeof bytes, source)) > 0 &&
           fwrite(bytes, 1, count, file.stream) == count)
        continue;
    if (!ferror(source))
        return output_file_commit(&file, err);
    output_file_fail(path, err);
    output_file_discard(&file);
    return false;
}

static bool update_file(const struct delivery *delivery, const char *ending, size_t *written_count,
                        struct error *err) {
    if (action_for(delivery, ending) != ACTION_WRITE)
        return true;
    struct path path = export_files_path(&delivery->export->files, ending);
    FILE *source = fopen(path.text, "rbe");
    if (!source)
        return error_set(err, ERROR_SYSTEM, (struct place){path.text, 0}, "cannot read: %s",
                         strerror(errno));
    bool is_copied = copy_stream(source, export_files_path(delivery->target, ending).text, err);
    (void)fclose(source);
    ++*written_count;
    return is_copied;
}

/* The script comes after the files that it names, and before those that it no longer does go. */
static bool update_files(const struct delivery *delivery, struct guard *guard,
                         size_t *written_count, struct error *err) {
    const char *ending = NULL;
    json_t *digest = NULL;
    json_object_foreach(delivery->export->digests, ending, digest) {
        if (strcmp(ending, EXPORT_SCRIPT) != 0 &&
            !update_file(delivery, ending, written_count, err))
            return false;
    }
    if (!update_file(delivery, EXPORT_SCRIPT, written_count, err))
        return false;
    json_object_foreach(delivery->present, ending, digest) {
        struct path path = export_files_path(delivery->target, ending);
        struct error is_input;
        if (!json_object_get(delivery->export->digests, ending) &&
            json_equal(digest, json_object_get(delivery->recorded, ending)) &&
            guard_check_shared(guard, "the export", path.text, &is_input))
            (void)unlink(path.text);
    }
    return true;
}

static bool guard_files(const struct delivery *delivery, struct guard *guard, struct error *err) {
    const char *ending = NULL;
    json_t *digest = NULL;
    json_object_foreach(delivery->export->digests, ending, digest) {
        if (!guard_add_output(guard, "the export", export_files_path(delivery->target, ending).text,
                              err))
            return false;
    }
    return guard_add_output(guard, "the export",
                            export_files_path(delivery->target, EXPORT_RECORD).text, err);
}

static bool read_target(struct delivery *delivery, const char *record_path, struct error *err) {
    json_t *record = json_load_file(record_path, 0, NULL);
    delivery->recorded = json_incref(json_object_get(record, "files"));
    json_decref(record);
    if (!delivery->recorded && access(record_path, F_OK) == 0)
        return error_set(err, ERROR_INPUT, (struct place){record_path, 0},
                         "it is not the record of an export; move it, or choose another folder");
    delivery->present = export_files_digests(delivery->target);
    return delivery->present || error_out_of_memory(err);
}

/* The record's file is open from the start, so that deliveries to one folder take turns. */
bool delivery_make(const struct export *export, const struct export_files *target,
                   struct guard *guard, struct messages *messages, size_t *written_count,
                   struct error *err) {
    struct delivery delivery = {export, target, NULL, NULL};
    struct path path = export_files_path(target, EXPORT_RECORD);
    struct output_file file;
    if (!guard_files(&delivery, guard, err) || !output_file_make_folders(path.text, err) ||
        !output_file_open(&file, path.text, err))
        return false;
    json_t *record = json_pack("{s:i, s:O}", "version", RECORD_VERSION, "files", export->digests);
    bool is_made = (record || error_out_of_memory(err)) && read_target(&delivery, path.text, err) &&
                   check_way(&delivery, messages, err) &&
                   update_files(&delivery, guard, written_count, err);
    if (is_made) {
        is_made = json_file_commit(record, &file, err);
    } else {
        output_file_discard(&file);
        (void)rmdir(export_files_path(target, "_files").text); /* only if it is empty */
    }
    json_decref(record);
    json_decref(delivery.recorded);
    json_decref(delivery.present);
    return is_made;
}
