#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/session.h"

struct transform session_transform(const struct aiMatrix4x4 *matrix) {
    return (struct transform){{{matrix->a1, matrix->a2, matrix->a3, matrix->a4},
                               {matrix->b1, matrix->b2, matrix->b3, matrix->b4},
                               {matrix->c1, matrix->c2, matrix->c3, matrix->c4}}};
}

struct scene_node *session_add_node(struct session *session, uint32_t parent_index) {
    int depth = parent_index == ASSET_NONE ? 0 : session->nodes[parent_index].depth + 1;
    if (depth > MAX_NODE_DEPTH) {
        (void)READER_FAIL(session->reader, TOO_DEEP, MAX_NODE_DEPTH);
        return NULL;
    }
    if (!ARRAY_RESERVE(session->nodes, session->node_capacity, session->node_count + 1)) {
        error_out_of_memory(session->reader->err);
        return NULL;
    }
    struct scene_node *node = &session->nodes[session->node_count];
    *node = (struct scene_node){.index = (uint32_t)session->node_count++,
                                .depth = depth,
                                .name = "",
                                .record = {.to_parent = transform_identity(),
                                           .parent_index = parent_index,
                                           .camera_index = ASSET_NONE,
                                           .lamp_index = ASSET_NONE}};
    return node;
}

static bool add_given(struct session *session, const struct aiNode *given, uint32_t parent_index) {
    struct scene_node *node = session_add_node(session, parent_index);
    if (!node)
        return false;
    node->given = given;
    node->name = given->mName.data;
    node->record.to_parent = session_transform(&given->mTransformation);
    node->given_meshes = given->mMeshes;
    node->mesh_count = given->mNumMeshes;
    return true;
}

/* Breadth first. The root turns Y up into Z up: glTF has Y up, and so has 3DS once Assimp has
 * turned it. */
static bool list_nodes(struct session *session) {
    static const struct transform y_to_z = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    if (!add_given(session, session->scene->mRootNode, ASSET_NONE))
        return false;
    struct transform *root = &session->nodes->record.to_parent;
    if (session->format == IMPORT_GLTF || session->format == IMPORT_3DS)
        *root = transform_compose(&y_to_z, root);
    for (uint32_t index = 0; index < session->node_count; index++) {
        const struct aiNode *parent = session->nodes[index].given;
        for (unsigned child = 0; child < parent->mNumChildren; child++)
            if (!add_given(session, parent->mChildren[child], index))
                return false;
    }
    return true;
}

static void place_nodes(struct session *session) {
    for (size_t index = 0; index < session->node_count; index++) {
        struct scene_node *node = &session->nodes[index];
        node->to_whole = node->record.to_parent;
        if (node->record.parent_index != ASSET_NONE)
            node->to_whole = transform_compose(&session->nodes[node->record.parent_index].to_whole,
                                               &node->record.to_parent);
    }
}

static void write_node(struct session *session, struct scene_node *node) {
    if (session->dialect)
        session->dialect->write_camera_and_lamp(session, node);
    records_write_parts(session->records, RECORD_NODE, &node->record, sizeof node->record,
                        node->name, strlen(node->name) + 1);
    records_write(session->records, RECORD_NODE_MESHES, node->mesh_indices,
                  node->mesh_count * sizeof *node->mesh_indices);
}

bool session_write_nodes(struct session *session) {
    const struct dialect *dialect = session->dialect;
    const struct aiScene *scene = session->scene;
    if (!list_nodes(session) || (dialect && !dialect->describe_nodes(session)))
        return false;
    place_nodes(session);
    if (!session_write_meshes(session))
        return false;
    for (size_t index = 0; index < session->node_count; index++)
        write_node(session, &session->nodes[index]);
    if (!dialect && scene->mNumCameras + scene->mNumLights + scene->mNumAnimations > 0)
        session_tell(session, MESSAGE_NOTE,
                     "the cameras, lamps and clips of this format are not read; export it as .glb "
                     "or .fbx to have them");
    return !dialect || dialect->write_clips(session);
}
