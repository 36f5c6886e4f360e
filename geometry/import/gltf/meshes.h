/* The meshes of a glTF file, with their morph targets and skins. */
#ifndef GEOMETRY_IMPORT_GLTF_MESHES_H
#define GEOMETRY_IMPORT_GLTF_MESHES_H
#include "geometry/import/gltf/skins.h"

/* Each primitive that has faces is one mesh of the asset. */
struct gltf_mesh {
    const uint32_t *indices;       /* in the asset; NULL until it is read */
    struct influences *influences; /* for each of those */
    size_t count, morph_count;
};

/* Gives the asset's node the meshes, morph weights and skin that the file's node names. The
 * materials must be read, and all the nodes have their indices. */
bool gltf_dress_node(struct gltf *gltf, const json_t *object, struct asset_node *node);
/* Counts the memory that so many copies of the node will take once they are placed. */
bool gltf_charge_copies(struct gltf *gltf, const json_t *object, const struct asset_node *node,
                        size_t copy_count);
#endif
