/* What a model file holds: a tree of nodes, the meshes, cameras and lamps that they carry, and its
 * clips of animation. Every index in it is in range. A node that turns the file's axes into ours
 * must be one that no channel drives. */
#ifndef GEOMETRY_IMPORT_COMMON_ASSET_H
#define GEOMETRY_IMPORT_COMMON_ASSET_H
#include "geometry/base/inputs.h"
#include "geometry/base/messages.h"
#include "geometry/base/transform.h"
#include "geometry/import/common/blocks.h"
#include "geometry/import/common/fields.h"
#include "geometry/mesh/mesh.h"

#define ASSET_NONE UINT32_MAX

/* A transform as the parts that channels drive: scale first, then turn, then move. */
struct asset_placement {
    double translation[3], rotation[4] /* a unit quaternion: x, y, z, w */, scale[3];
};

struct asset_node {
    char *name;
    struct transform to_parent;        /* at rest */
    uint32_t parent_index;             /* of an earlier node, or ASSET_NONE */
    uint32_t camera_index, lamp_index; /* or ASSET_NONE */
    const uint32_t *mesh_indices;      /* several nodes may share a mesh */
    size_t mesh_count;
    struct asset_placement rest; /* `to_parent` again; needed only where a channel drives a part */
    const float *morph_weights;  /* at rest, in place of those of its meshes' morphs; or NULL */
    size_t morph_weight_count;
    bool is_hidden; /* at rest; that hides its descendants and their lamps too */
};

struct asset_vertex {
    vec3 position, normal, color; /* the normal has any length; zero means flat shading */
    float coordinates[2];
};

struct asset_weight {
    uint32_t vertex_index;
    float weight;
};

/* A shape that is added to a mesh, times a weight, before its skin moves it. */
struct asset_morph {
    const char *name;            /* may be empty */
    const vec3 *position_shifts; /* one for each vertex, or NULL */
    const vec3 *normal_shifts;   /* likewise */
    float weight;                /* at rest */
};

/* One bone of a skin. A vertex with any weight follows its joints alone, and not the mesh's node.
 */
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
    const struct vertex_extra *extras; /* one for each of those, or NULL */
    const uint32_t *faces; /* each is its number of corners, at least 3, and then their vertices */
    size_t vertex_count, face_number_count;
    size_t first_joint, joint_count;
    size_t first_morph, morph_count;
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

/* Cameras and lamps go by the names of their nodes. Each stands at the origin of its own space, and
 * points along -Z with +Y up. Its node's scale changes the size of an area, but not a view. */
struct asset_camera {
    enum asset_projection projection;
    struct transform to_node;
    double lens_radians; /* vertical, from edge to edge; of a perspective camera */
    double height;       /* of an orthographic camera's view, from edge to edge */
    double aspect;       /* width over height, or 0 if the file does not say */
    char name[64]; /* its own, by which it may also be chosen; may be empty, or lack its end */
};

struct asset_lamp {
    enum asset_lamp_kind kind;
    struct transform to_node;
    vec3 color;
    /* Times the colour: the radiant intensity of a point or a spot, the irradiance from a sun, or
     * the radiance of an area or of the ambient sky. 683 candela, lux or nits make 1. */
    double intensity;
    double range;                        /* where its light ends, in the world; 0 for nowhere */
    double inner_radians, outer_radians; /* from a spot's axis: full light, and none */
    double size[2];                      /* of an area, along X and Y */
};

/* What a channel drives, with the count of numbers in each of its values. */
enum asset_target {
    TARGET_TRANSLATION,   /* of a node: 3 */
    TARGET_ROTATION,      /* 4, as in struct asset_placement */
    TARGET_SCALE,         /* 3 */
    TARGET_MORPH_WEIGHTS, /* any count: for the morphs of each of the node's meshes, in order */
    TARGET_VISIBILITY,    /* 1; zero hides */
    TARGET_LENS,          /* of a camera: 1 */
    TARGET_VIEW_HEIGHT,   /* 1 */
    TARGET_LAMP_COLOR,    /* of a lamp: 3 */
    TARGET_LAMP_INTENSITY,
    TARGET_LAMP_RANGE,
    TARGET_LAMP_INNER,
    TARGET_LAMP_OUTER,
    TARGET_BASE_COLOR,     /* of a material: 3, or 4 with alpha */
    TARGET_EMISSION_COLOR, /* 3 */
    TARGET_EMISSION_STRENGTH,
    TARGET_METAL,
    TARGET_ROUGH,
    TARGET_IOR,
    TARGET_TRANSMISSION,
    TARGET_SPECULAR,
    TARGET_SPECULAR_COLOR, /* 3 */
    TARGET_CLEARCOAT,
    TARGET_CLEARCOAT_ROUGH,
    TARGET_SHEEN, /* 3 */
    TARGET_SHEEN_ROUGH,
    TARGET_COUNT
};

enum asset_interpolation {
    KEYS_LINEAR, /* rotations take the shorter arc */
    KEYS_STEP,
    KEYS_CUBIC, /* Hermite: each key has three values, its slope in, itself and its slope out */
    KEYS_KIND_COUNT
};

/* Before its first key and after its last, it holds that key's value. */
struct asset_channel {
    enum asset_target target;
    uint32_t index; /* of the node, camera, lamp or material */
    enum asset_interpolation interpolation;
    uint32_t width, key_count; /* numbers in a value, and keys; each at least 1 */
    const float *times;        /* in seconds; finite, and never falling */
    const float *values;       /* finite, and in the units of the field that they drive */
};

struct asset_clip {
    char *name;     /* may be empty */
    double seconds; /* the time of its last key */
    size_t first_channel, channel_count;
};

struct material_spec;

struct asset {
    char *path;
    struct asset_node *nodes;
    struct asset_mesh *meshes;
    struct asset_joint *joints;
    struct asset_morph *morphs;
    struct material_spec *materials;
    struct asset_camera *cameras;
    struct asset_lamp *lamps;
    struct asset_clip *clips;
    struct asset_channel *channels;
    size_t node_count, mesh_count, joint_count, morph_count, material_count, camera_count,
        lamp_count, clip_count, channel_count;
    struct field_names fields;
    struct blocks part_names; /* strings: of its materials, and of the nodes that show anything */
    /* The groups that a script names, borrowed, and the nests of them. Other groups are merged. */
    const struct group *wanted_groups;
    struct blocks groups;
    struct texture_store *textures; /* of the meshes that are made from it */
    bool says_y_is_up;              /* as in struct mesh */
    struct span
        mapping; /* owned, from mmap: what the const pointers and embedded pictures are in */
    struct blocks blocks; /* or else they are in these */
};

struct transform asset_transform_of(const struct asset_placement *placement);
/* The transform must have no shear. */
struct asset_placement asset_placement_of(const struct transform *transform);
/* Frees its meshes, joints, morphs, materials and channels. */
void asset_drop_bulk(struct asset *asset);

/* Makes the one mesh of all the nodes at rest, and reads its textures; the caller owns it. To save
 * memory the asset is left without its bulk. On failure returns NULL. */
struct mesh *asset_take_rest_mesh(struct asset *asset, struct inputs *inputs,
                                  struct messages *messages, struct error *err);
void asset_destroy(struct asset *asset); /* accepts NULL */
#endif
