/* One of Assimp's materials, on its way to becoming a record. */
#ifndef GEOMETRY_IMPORT_ASSIMP_TRANSLATION_H
#define GEOMETRY_IMPORT_ASSIMP_TRANSLATION_H
#include <assimp/material.h>

#include "geometry/import/assimp/session.h"

#define NO_SET UINT32_MAX

struct translation {
    struct session *session;
    const struct aiMaterial *source;
    struct aiString name;
    bool lacks_maps;
    unsigned coordinate_set; /* or NO_SET */
    struct material_record record;
};

/* These give `usual` for what is absent, and hold the rest from 0 to `limit`. Each AI_MATKEY_ macro
 * stands for the last three arguments. */
float translation_number(const struct translation *translation, float usual, float limit,
                         const char *key, unsigned type, unsigned index);
vec3 translation_color(const struct translation *translation, vec3 usual, float limit,
                       const char *key, unsigned type, unsigned index);
int translation_integer(const struct translation *translation, int usual, const char *key,
                        unsigned type, unsigned index);
/* Does nothing if the material already has a map of this kind. A mesh keeps one set of texture
 * coordinates, which is that of the material's first map. */
void translation_map(struct translation *translation, enum map_kind kind, enum aiTextureType type,
                     unsigned index);

/* Reads all but the colour, its map and the emission. */
void translation_read_phong(struct translation *translation);
#endif
