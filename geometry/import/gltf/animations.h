/* The animations of a glTF file, with those of KHR_animation_pointer. */
#ifndef GEOMETRY_IMPORT_GLTF_ANIMATIONS_H
#define GEOMETRY_IMPORT_GLTF_ANIMATIONS_H
#include "geometry/import/gltf/document.h"

/* The materials and nodes must be read. */
bool gltf_read_animations(struct gltf *gltf);
#endif
