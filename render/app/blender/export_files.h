/* The files of one export, FOLDER/NAME.movie and FOLDER/NAME_files/. Each goes by its ending, which
 * is what follows NAME in its path. */
#ifndef RENDER_APP_BLENDER_EXPORT_FILES_H
#define RENDER_APP_BLENDER_EXPORT_FILES_H
#include <jansson.h>
#include <limits.h>

#include "geometry/base/error.h"

#define EXPORT_SCRIPT ".movie"
#define EXPORT_RECORD "_files/export.json"

/* One that was cut short is too long for the system, which then refuses it. */
struct path {
    char text[PATH_MAX + 1];
};

struct export_files {
    struct path folder;
    char name[NAME_MAX + 1];
};

__attribute__((format(printf, 1, 2))) struct path path_format(const char *format, ...);
/* Only the folder is resolved. Blender undoes ".." by the letter, and finds a shot's other files
 * from the path that it is given, even if that is a link. */
struct path path_absolute(const char *path);
struct path export_files_path(const struct export_files *files, const char *ending);
/* An object with the digest of each file under its ending, but for the record. Files that cannot be
 * read are left out. NULL if memory runs out. */
json_t *export_files_digests(const struct export_files *files);
/* With all that is in it. Links are not followed. */
void folder_remove(const char *folder);
#endif
