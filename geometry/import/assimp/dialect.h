/* What one format adds to Assimp's reading. Assimp gives the tree of nodes, the meshes with their
 * weights and shapes, and the materials. Its account of the rest cannot be used: it joins things by
 * names that need not be unique, drops the easing of keys, doubles the turn of an FBX joint, and
 * changes lenses and bind poses from one release to the next. */
#ifndef GEOMETRY_IMPORT_ASSIMP_DIALECT_H
#define GEOMETRY_IMPORT_ASSIMP_DIALECT_H
#include <stdbool.h>

struct aiBone;
struct joint_record;
struct scene_node;
struct session;

/* Called in this order. */
struct dialect {
    /* Checks the reader's text, and leaves it as Assimp is to see it. */
    bool (*prepare)(struct session *session);
    /* Corrects the session's nodes, and may add some. */
    bool (*describe_nodes)(struct session *session);
    /* Corrects a joint of the node's mesh, and finds its node if it has one. */
    void (*bind)(struct session *session, const struct scene_node *node, const struct aiBone *bone,
                 struct joint_record *joint);
    /* Of one of the node's meshes, by its place among them. */
    bool (*write_morphs)(struct session *session, const struct scene_node *node, unsigned use);
    /* Any that the node carries. */
    void (*write_camera_and_lamp)(struct session *session, struct scene_node *node);
    bool (*write_clips)(struct session *session);
};
#endif
