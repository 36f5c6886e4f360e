/* Reads a mesh file of any supported kind. Safe to call from several threads at once. */
#ifndef GEOMETRY_IMPORT_MESH_FILE_H
#define GEOMETRY_IMPORT_MESH_FILE_H
#include "geometry/import/common/asset.h"
#include "geometry/mesh/sketch.h"

/* How to read a file as a sketch. Several paths are the blocks of one model, in XML VTK. */
struct sketch_request {
    const char *const *paths;
    size_t path_count;
    bool takes_lines;
    bool skips_pictures; /* as in struct reader */
};

/* Whether the name ends as that of a mesh file, or of a list of them, does. */
bool mesh_file_has_extension(const char *path);
/* Whether the name ends as that of a format which only Assimp reads. */
bool mesh_file_needs_assimp(const char *path);
/* `inputs` may be NULL. On failure fills err and returns NULL. */
struct asset *mesh_file_read(const char *path, struct inputs *inputs, struct messages *messages,
                             struct error *err);
/* The same, keeping apart the faces of the groups that are wanted. The asset borrows their names.
 */
struct asset *mesh_file_read_groups(const char *path, const struct group *wanted,
                                    struct inputs *inputs, struct messages *messages,
                                    struct error *err);
/* The same for a model that is to be blended, shaded or given tubes. It may have no faces. The
 * caller clears the names in `fields`, even on failure. */
struct sketch *mesh_file_sketch(struct sketch_request request, struct fields *fields,
                                struct inputs *inputs, struct messages *messages,
                                struct error *err);
#endif
