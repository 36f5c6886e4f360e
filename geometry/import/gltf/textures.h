/* Textures as a glTF material names them: a picture, a sampler, coordinates and a transform. */
#ifndef GEOMETRY_IMPORT_GLTF_TEXTURES_H
#define GEOMETRY_IMPORT_GLTF_TEXTURES_H
#include "geometry/import/gltf/materials.h"

/* Makes the member, if it is there, the material's map of that kind. */
void gltf_read_map(struct gltf *gltf, struct gltf_material *material, enum map_kind kind,
                   const json_t *object, const char *key);
#endif
