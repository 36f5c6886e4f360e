/* What a model file holds: a tree of nodes, the meshes, cameras and lamps that they carry, and its
 * clips of animation. Every index in it is in range. */
#ifndef GEOMETRY_IMPORT_COMMON_ASSET_H
#define GEOMETRY_IMPORT_COMMON_ASSET_H
#include "geometry/base/inputs.h"
#include "geometry/base/messages.h"
#include "geometry/base/transform.h"
#include "geometry/mesh/mesh.h"

#define ASSET_NONE UINT32_MAX

struct asset_node {
    char *name;
    struct transform to_parent;
    uint32_t parent_index;             /* of an earlier node, or ASSET_NONE */
    uint32_t camera_index, lamp_index; /* or ASSET_NONE */
    const uint32_t *mesh_indices;      /* several nodes may share a mesh */
    size_t mesh_count;
};

struct asset_vertex {
    vec3 position, normal, color; /* the normal has any length; zero means flat shading */
    float coordinates[2];
};

struct asset_weight {
    uint32_t vertex_index;
    float weight;
};

/* One bone of a skin. */
struct asset_joint {
    struct transform inverse_bind; /* from the mesh to the joint's node */
    uint32_t node_index;
    const struct asset_weight *weights;
    size_t weight_count;
};

struct asset_mesh {
    /* A format without nodes streams its faces into a builder, so as never to hold them twice. It
     * gives the finished mesh, on the only node, and nothing else here. */
    struct mesh *built;
    uint32_t material_index;
    bool has_colors;
    const struct asset_vertex *vertices;
    const uint32_t *faces; /* each is its number of corners, at least 3, and then their vertices */
    size_t vertex_count, face_number_count;
    size_t first_joint, joint_count;
};

enum asset_projection { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC, PROJECTION_COUNT };
enum asset_lamp_kind {
    ASSET_LAMP_POINT,
    ASSET_LAMP_SPOT,
    ASSET_LAMP_SUN,
    ASSET_LAMP_AREA,
    ASSET_LAMP_AMBIENT,
    ASSET_LAMP_KIND_COUNT
};

/* Cameras and lamps go by the names of their nodes. */
struct asset_camera {
    enum asset_projection projection;
};

struct asset_lamp {
    enum asset_lamp_kind kind;
};

struct asset_clip {
    char *name; /* may be empty */
    double seconds;
};

struct material_spec;

struct asset {
    char *path;
    struct asset_node *nodes;
    struct asset_mesh *meshes;
    struct asset_joint *joints;
    struct material_spec *materials;
    struct asset_camera *cameras;
    struct asset_lamp *lamps;
    struct asset_clip *clips;
    size_t node_count, mesh_count, joint_count, material_count, camera_count, lamp_count,
        clip_count;
    struct texture_store *textures; /* those of the mesh at rest, if the caller moves them here */
    bool says_y_is_up;              /* as in struct mesh */
    struct span
        mapping; /* owned, from mmap: what the const pointers and embedded pictures are in */
};

/* Makes the one mesh of all the nodes at rest, and reads its textures; the caller owns it. To save
 * memory the asset is left without meshes, joints and materials. On failure returns NULL. */
struct mesh *asset_take_rest_mesh(struct asset *asset, struct inputs *inputs,
                                  struct messages *messages, struct error *err);
void asset_destroy(struct asset *asset); /* accepts NULL */
#endif
