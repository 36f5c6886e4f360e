/* The nodes of a glTF file, and the cameras and lamps on them. */
#ifndef GEOMETRY_IMPORT_GLTF_NODES_H
#define GEOMETRY_IMPORT_GLTF_NODES_H
#include "geometry/import/gltf/document.h"

/* All nodes join the asset, since any may be a joint. Only those of its scene carry anything. */
bool gltf_read_nodes(struct gltf *gltf);
#endif
