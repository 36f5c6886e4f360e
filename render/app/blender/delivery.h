/* Copies an export into a folder of the user's. The record there holds the digests of what was
 * copied, so a file that the user has made or edited is known, and is never replaced or removed. */
#ifndef RENDER_APP_BLENDER_DELIVERY_H
#define RENDER_APP_BLENDER_DELIVERY_H
#include "render/app/blender/exports.h"
#include "render/app/files/guard.h"

/* Writes nothing if such a file is in the way. An edit of a file that the export would write as
 * before is kept, with a note. `written_count` gains the files that had to be written. */
bool delivery_make(const struct export *export, const struct export_files *target,
                   struct guard *guard, struct messages *messages, size_t *written_count,
                   struct error *err);
#endif
