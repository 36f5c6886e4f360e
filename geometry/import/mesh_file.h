/* Reads a mesh file of any supported kind. Safe to call from several threads at once. */
#ifndef GEOMETRY_IMPORT_MESH_FILE_H
#define GEOMETRY_IMPORT_MESH_FILE_H
#include "geometry/import/common/asset.h"

/* Whether the name ends as that of a mesh file does. */
bool mesh_file_has_extension(const char *path);
/* `inputs` may be NULL. On failure fills err and returns NULL. */
struct asset *mesh_file_read(const char *path, struct inputs *inputs, struct messages *messages,
                             struct error *err);
#endif
