/* The joints and weights of a glTF file. */
#ifndef GEOMETRY_IMPORT_GLTF_SKINS_H
#define GEOMETRY_IMPORT_GLTF_SKINS_H
#include "geometry/import/gltf/primitive.h"

/* The weights of one primitive, sorted by the number of their joint in whatever skin it is given.
 */
struct influences {
    const json_t *object;
    const struct asset_weight *weights; /* kept by the asset */
    size_t *ends;                       /* of each joint's weights */
    size_t joint_count;                 /* up to the last that has any */
};

bool gltf_read_influences(struct gltf *gltf, const struct primitive *primitive,
                          struct influences *influences);
/* Adds the skin's joints to the asset, as those of the mesh. */
bool gltf_add_joints(struct gltf *gltf, const json_t *skin, const struct influences *influences,
                     struct asset_mesh *mesh);
#endif
