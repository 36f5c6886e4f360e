/* A baked mesh as binary PLY, or as binary polydata in VTK's legacy format. */
#ifndef RENDER_APP_BAKE_BAKED_FILE_H
#define RENDER_APP_BAKE_BAKED_FILE_H
#include "render/app/bake/baked.h"
#include "render/film/tone.h"

enum baked_format { BAKED_PLY, BAKED_VTK };

/* By the path's extension, in any letter case. */
bool baked_format_find(const char *path, enum baked_format *format);
/* `tone` applies to the 8-bit colours alone. The file appears whole or not at all. */
bool baked_file_write(const struct baked *baked, struct tone tone, const char *path,
                      enum baked_format format, struct error *err);
#endif
