#include "render/app/blender/export_files.h"

#include <fts.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "geometry/base/digest.h"
#include "render/app/files/output_file.h"

enum { MOST_OPEN_FOLDERS = 16 };

struct path path_format(const char *format, ...) {
    struct path path;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(path.text, sizeof path.text, format, values);
    va_end(values);
    return path;
}

struct path path_absolute(const char *path) {
    const char *name = basename(path);
    struct path folder;
    return realpath(path_format("%.*s.", (int)(name - path), path).text, folder.text)
               ? path_format("%s/%s", folder.text, name)
               : path_format("%s", path);
}

struct path export_files_path(const struct export_files *files, const char *ending) {
    return path_format("%s/%s%s", files->folder.text, files->name, ending);
}

static bool add_digest(json_t *digests, const char *path, const char *ending) {
    struct digest digest;
    return strcmp(ending, EXPORT_RECORD) == 0 || output_file_is_temporary(path) ||
           !digest_of_file(path, &digest) ||
           json_object_set_new_nocheck(digests, ending, json_string(digest.text)) == 0;
}

json_t *export_files_digests(const struct export_files *files) {
    struct path folder = export_files_path(files, "_files"),
                script = export_files_path(files, EXPORT_SCRIPT);
    size_t stem_length = strlen(export_files_path(files, "").text);
    json_t *digests = json_object();
    FTS *walk = fts_open((char *[]){folder.text, script.text, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    bool is_whole = digests && walk;
    for (const FTSENT *entry; is_whole && (entry = fts_read(walk));)
        is_whole = add_digest(digests, entry->fts_path, entry->fts_path + stem_length);
    if (walk)
        (void)fts_close(walk);
    if (is_whole)
        return digests;
    json_decref(digests);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void folder_remove(const char *folder) {
    (void)nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
