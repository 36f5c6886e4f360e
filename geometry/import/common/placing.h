/* Makes meshes for the renderer out of those of an asset, each in some pose. */
#ifndef GEOMETRY_IMPORT_COMMON_PLACING_H
#define GEOMETRY_IMPORT_COMMON_PLACING_H
#include "geometry/import/common/asset.h"
#include "geometry/import/common/reader.h"

/* One mesh on one node, with its morphs at rest. */
struct mesh_pose {
    const struct asset_node *node;
    const struct asset_mesh *mesh;
    struct transform of_mesh;         /* for vertices without weights */
    const struct transform *of_nodes; /* for those with */
    const struct group *groups;       /* or NULL */
    bool will_deform;                 /* so each vertex must know where it came from */
    uint32_t source_mesh;             /* as in struct vertex_extra */
};

/* Starts zeroed, but for the first two. The reader's builder holds the mesh that is being made. */
struct placer {
    struct reader reader;
    struct asset *asset;
    struct material_slot *slots;
    uint32_t finished_count;
    size_t placed_count;
    bool keeps_points; /* apart, even where they meet, so that the topology is the file's own */
};

/* Reads the textures of the meshes that nodes carry, and gives them to the asset. */
bool placer_open(struct placer *placer);
void placer_close(struct placer *placer);
/* Counts a mesh that is to be added against the limit on them all. */
bool placer_count(struct placer *placer, const struct asset_mesh *mesh);
bool placer_add(struct placer *placer, const struct mesh_pose *pose);
/* Gives the mesh of all that was added since the last call, for the caller to own; or NULL if none
 * of it has any area. */
bool placer_finish(struct placer *placer, struct mesh **mesh);
/* For a file of which no mesh came. */
bool placer_fail_as_empty(struct placer *placer);

/* As asset_take_rest_mesh, for an asset of nodes. It may have no faces. */
struct sketch *asset_take_rest_sketch(struct asset *asset, struct reader reader);

/* The weight at rest of one of the morphs of a node's mesh. */
float placing_morph_weight(const struct asset *asset, const struct asset_node *node,
                           const struct asset_mesh *mesh, size_t index);
#endif
