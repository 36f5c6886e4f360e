/* Runs the exporter in Blender, with no shell and with the file's own scripts disabled. */
#ifndef RENDER_APP_BLENDER_BLENDER_H
#define RENDER_APP_BLENDER_BLENDER_H
#include "render/app/blender/export_files.h"

struct blender {
    struct path path;     /* empty if there is none */
    struct path identity; /* changes with the program's file */
};

/* Whether the name is that of a .blend, USD or Alembic file. */
bool blender_reads(const char *path);
/* `choice` is a path or a name on PATH, and must be found. NULL stands for `blender`, if there is
 * one. */
bool blender_find(struct blender *blender, const char *choice, struct error *err);
/* Exports `source` into a folder that exists. Returns the exporter's report, with its `inputs` and
 * `warnings`, or fills err and returns NULL. Call within stop_hold: a signal ends Blender too. */
json_t *blender_export(const struct blender *blender, const char *source,
                       const struct export_files *files, struct error *err);
#endif
