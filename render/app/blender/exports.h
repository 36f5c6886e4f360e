/* The exports that are kept in the user's cache, so that an unchanged shot needs no Blender.
 *
 * Each has a folder of its own, and never changes once its record is written. A process holds a
 * shared lock on the one that it reads, so a later export cannot pull a sequence from under a
 * render. Processes that find no current export of one source take turns at making it. */
#ifndef RENDER_APP_BLENDER_EXPORTS_H
#define RENDER_APP_BLENDER_EXPORTS_H
#include "geometry/base/inputs.h"
#include "geometry/base/messages.h"
#include "render/app/blender/export_files.h"

struct export {
    struct export_files files;
    struct path script;
    json_t *digests; /* as export_files_digests gives them */
    json_t *record;
    int lock;
};

struct export_request {
    const char *source;
    const char *blender; /* as for blender_find */
    bool is_quiet;
    struct inputs *inputs; /* gains the source, and the files that Blender read, as named ones */
    struct messages *messages; /* gains the exporter's warnings */
};

/* Finds the current export, or makes it. On failure fills err and returns NULL. */
struct export *exports_open(const struct export_request *request, struct error *err);
void exports_close(struct export *export); /* accepts NULL */
#endif
