#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/session.h"

enum {
    MAX_NODE_DEPTH = 1000,
    USUAL_TICKS_PER_SECOND = 25, /* Assimp's custom for a file that does not say */
};

struct listed_node {
    const struct aiNode *node;
    uint32_t parent_index, depth;
};

/* Breadth first. */
struct node_list {
    struct listed_node *items;
    size_t count, capacity;
};

static struct transform from_assimp(const struct aiMatrix4x4 *matrix) {
    return (struct transform){{{matrix->a1, matrix->a2, matrix->a3, matrix->a4},
                               {matrix->b1, matrix->b2, matrix->b3, matrix->b4},
                               {matrix->c1, matrix->c2, matrix->c3, matrix->c4}}};
}

static bool add_node(struct session *session, struct node_list *nodes, struct listed_node node) {
    if (node.depth == MAX_NODE_DEPTH)
        return READER_FAIL(session->reader, "the nodes nest deeper than the limit of %d",
                           MAX_NODE_DEPTH);
    if (!ARRAY_RESERVE(nodes->items, nodes->capacity, nodes->count + 1))
        return error_out_of_memory(session->reader->err);
    nodes->items[nodes->count++] = node;
    return true;
}

static bool list_nodes(struct session *session, struct node_list *nodes) {
    if (!add_node(session, nodes, (struct listed_node){session->scene->mRootNode, ASSET_NONE, 0}))
        return false;
    for (uint32_t index = 0; index < nodes->count; index++) {
        struct listed_node parent = nodes->items[index];
        for (unsigned child = 0; child < parent.node->mNumChildren; child++)
            if (!add_node(
                    session, nodes,
                    (struct listed_node){parent.node->mChildren[child], index, parent.depth + 1}))
                return false;
    }
    return true;
}

static struct asset_vertex make_vertex(const struct session *session, const struct aiMesh *mesh,
                                       unsigned index) {
    struct aiVector3D position = mesh->mVertices[index];
    struct aiVector3D normal = mesh->mNormals ? mesh->mNormals[index] : (struct aiVector3D){0};
    struct asset_vertex vertex = {.position = vec3_make(position.x, position.y, position.z),
                                  .normal = vec3_make(normal.x, normal.y, normal.z),
                                  .color = vec3_all(1)};
    if (mesh->mColors[0]) {
        struct aiColor4D color = mesh->mColors[0][index];
        vertex.color =
            vec3_min(vec3_max(vec3_make(color.r, color.g, color.b), vec3_all(0)), vec3_all(1));
    }
    const struct aiVector3D *coordinates =
        mesh->mTextureCoords[session->coordinate_sets[mesh->mMaterialIndex]];
    coordinates = coordinates ? coordinates : mesh->mTextureCoords[0];
    if (coordinates) {
        vertex.coordinates[0] = builder_corner_coordinate(coordinates[index].x);
        vertex.coordinates[1] = builder_corner_coordinate(coordinates[index].y);
    }
    return vertex;
}

static bool write_vertices(struct session *session, const struct aiMesh *mesh) {
    struct asset_vertex *vertices = array_create(mesh->mNumVertices, sizeof *vertices);
    if (!vertices)
        return error_out_of_memory(session->reader->err);
    for (unsigned index = 0; index < mesh->mNumVertices; index++)
        vertices[index] = make_vertex(session, mesh, index);
    struct mesh_record head = {mesh->mMaterialIndex, mesh->mColors[0] != NULL};
    records_write_parts(session->records, RECORD_MESH, &head, sizeof head, vertices,
                        mesh->mNumVertices * sizeof *vertices);
    free(vertices);
    return true;
}

static bool write_faces(struct session *session, const struct aiMesh *mesh) {
    size_t count = 0;
    for (unsigned index = 0; index < mesh->mNumFaces; index++)
        count += 1 + (size_t)mesh->mFaces[index].mNumIndices;
    uint32_t *numbers = array_create(count, sizeof *numbers);
    if (!numbers)
        return error_out_of_memory(session->reader->err);
    count = 0;
    for (unsigned index = 0; index < mesh->mNumFaces; index++) {
        struct aiFace face = mesh->mFaces[index];
        if (face.mNumIndices < 3)
            continue;
        numbers[count++] = face.mNumIndices;
        for (unsigned side = 0; side < face.mNumIndices; side++)
            numbers[count++] = face.mIndices[side];
    }
    records_write(session->records, RECORD_FACES, numbers, count * sizeof *numbers);
    free(numbers);
    return true;
}

/* Assimp ties bones, cameras and lamps to nodes by name. */
static bool is_named(const struct aiNode *node, const struct aiString *name) {
    return strcmp(node->mName.data, name->data) == 0;
}

_Static_assert(sizeof(struct aiVertexWeight) == sizeof(struct asset_weight) &&
                   offsetof(struct aiVertexWeight, mWeight) ==
                       offsetof(struct asset_weight, weight),
               "weights are written as Assimp holds them");

static void write_joint(struct session *session, const struct node_list *nodes,
                        const struct aiBone *bone) {
    struct joint_record head = {from_assimp(&bone->mOffsetMatrix), 0};
    while (head.node_index < nodes->count &&
           !is_named(nodes->items[head.node_index].node, &bone->mName))
        head.node_index++;
    if (head.node_index < nodes->count)
        records_write_parts(session->records, RECORD_JOINT, &head, sizeof head, bone->mWeights,
                            bone->mNumWeights * sizeof *bone->mWeights);
}

static bool write_mesh(struct session *session, const struct node_list *nodes,
                       const struct aiMesh *mesh) {
    if (!write_vertices(session, mesh) || !write_faces(session, mesh))
        return false;
    for (unsigned index = 0; index < mesh->mNumBones; index++)
        write_joint(session, nodes, mesh->mBones[index]);
    return true;
}

static void write_cameras_and_lamps(struct session *session) {
    const struct aiScene *scene = session->scene;
    for (unsigned index = 0; index < scene->mNumCameras; index++) {
        uint32_t projection = scene->mCameras[index]->mOrthographicWidth > 0
                                  ? PROJECTION_ORTHOGRAPHIC
                                  : PROJECTION_PERSPECTIVE;
        records_write(session->records, RECORD_CAMERA, &projection, sizeof projection);
    }
    for (unsigned index = 0; index < scene->mNumLights; index++) {
        enum aiLightSourceType type = scene->mLights[index]->mType;
        uint32_t kind = type == aiLightSource_SPOT          ? ASSET_LAMP_SPOT
                        : type == aiLightSource_DIRECTIONAL ? ASSET_LAMP_SUN
                        : type == aiLightSource_AREA        ? ASSET_LAMP_AREA
                        : type == aiLightSource_AMBIENT     ? ASSET_LAMP_AMBIENT
                                                            : ASSET_LAMP_POINT;
        records_write(session->records, RECORD_LAMP, &kind, sizeof kind);
    }
}

/* The root turns Y up into Z up: glTF has Y up, and so has 3DS once Assimp has turned it. */
static void write_node(struct session *session, struct listed_node listed) {
    static const struct transform y_to_z = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    const struct aiScene *scene = session->scene;
    const struct aiNode *node = listed.node;
    struct node_record head = {from_assimp(&node->mTransformation), listed.parent_index, ASSET_NONE,
                               ASSET_NONE};
    if (listed.parent_index == ASSET_NONE) {
        bool is_turned = session->format == IMPORT_GLTF || session->format == IMPORT_3DS;
        struct transform axes = is_turned ? y_to_z : transform_identity();
        head.to_parent = transform_compose(&axes, &head.to_parent);
    }
    for (unsigned index = 0; index < scene->mNumCameras; index++)
        if (is_named(node, &scene->mCameras[index]->mName))
            head.camera_index = index;
    for (unsigned index = 0; index < scene->mNumLights; index++)
        if (is_named(node, &scene->mLights[index]->mName))
            head.lamp_index = index;
    records_write_parts(session->records, RECORD_NODE, &head, sizeof head, node->mName.data,
                        strlen(node->mName.data) + 1);
    records_write(session->records, RECORD_NODE_MESHES, node->mMeshes,
                  node->mNumMeshes * sizeof *node->mMeshes);
}

static void write_clip(struct session *session, const struct aiAnimation *clip) {
    double rate = clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : USUAL_TICKS_PER_SECOND;
    double seconds = clip->mDuration / rate;
    seconds = isfinite(seconds) && seconds > 0 ? seconds : 0;
    records_write_parts(session->records, RECORD_CLIP, &seconds, sizeof seconds, clip->mName.data,
                        strlen(clip->mName.data) + 1);
}

bool session_write_nodes(struct session *session) {
    const struct aiScene *scene = session->scene;
    struct node_list nodes = {0};
    bool is_written = list_nodes(session, &nodes);
    for (unsigned index = 0; is_written && index < scene->mNumMeshes; index++)
        is_written = write_mesh(session, &nodes, scene->mMeshes[index]);
    write_cameras_and_lamps(session);
    for (size_t index = 0; is_written && index < nodes.count; index++)
        write_node(session, nodes.items[index]);
    for (unsigned index = 0; index < scene->mNumAnimations; index++)
        write_clip(session, scene->mAnimations[index]);
    free(nodes.items);
    return is_written;
}
