/* The steps that run beside Assimp, in its own process. That ends when they do, which frees all
 * that they allocate. Any that fails fills the reader's error record. */
#ifndef GEOMETRY_IMPORT_ASSIMP_SESSION_H
#define GEOMETRY_IMPORT_ASSIMP_SESSION_H
#include <assimp/scene.h>
#include <jansson.h>

#include "geometry/import/assimp/records.h"

struct session {
    struct reader *reader; /* its text is the file as Assimp is to see it */
    enum import_format format;
    FILE *records;
    const struct aiScene *scene;
    const json_t *gltf_materials; /* as the file gives them; NULL if none has extensions */
    unsigned *coordinate_sets;    /* of each material: the one that its maps use */
};

/* Does all of it, and writes the records. */
bool session_run(struct session *session);
__attribute__((format(printf, 2, 3))) void session_warn(struct session *session, const char *format,
                                                        ...);
/* Tells of a picture that the model names, whether or not it will be read. */
void session_name_file(struct session *session, const char *name);
/* An entry of the scene's metadata. NULL if it has none of that name and type. */
const struct aiMetadataEntry *session_fact(const struct session *session, const char *name,
                                           enum aiMetadataType type);

/* Refuses what Assimp would misread, and rewrites what it would drop. */
bool session_prepare_gltf(struct session *session);
/* Pictures, then materials. */
bool session_write_materials(struct session *session);
/* Meshes, cameras and lamps, the nodes that carry them, and clips. */
bool session_write_nodes(struct session *session);
#endif
