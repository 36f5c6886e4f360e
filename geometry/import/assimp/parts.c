#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/transform.h"
#include "geometry/import/assimp/session.h"

enum { MAX_NODE_DEPTH = 1000 };

struct placed_node {
    const struct aiNode *node;
    struct transform to_whole;
    size_t depth;
};

struct node_list {
    struct placed_node *items;
    size_t count, capacity;
};

static struct transform from_assimp(const struct aiMatrix4x4 *matrix) {
    return (struct transform){{{matrix->a1, matrix->a2, matrix->a3, matrix->a4},
                               {matrix->b1, matrix->b2, matrix->b3, matrix->b4},
                               {matrix->c1, matrix->c2, matrix->c3, matrix->c4}}};
}

static bool add_node(struct session *session, struct node_list *nodes, const struct aiNode *node,
                     struct placed_node parent) {
    if (parent.depth == MAX_NODE_DEPTH)
        return READER_FAIL(session->reader, "the nodes nest deeper than the limit of %d",
                           MAX_NODE_DEPTH);
    if (!ARRAY_RESERVE(nodes->items, nodes->capacity, nodes->count + 1))
        return error_out_of_memory(session->reader->err);
    struct transform own = from_assimp(&node->mTransformation);
    nodes->items[nodes->count++] =
        (struct placed_node){node, transform_compose(&parent.to_whole, &own), parent.depth + 1};
    return true;
}

/* glTF has Y up. 3DS has Z up, but Assimp has turned it. */
static bool place_nodes(struct session *session, struct node_list *nodes) {
    struct placed_node whole = {.to_whole = transform_identity()};
    if (session->format == IMPORT_GLTF || session->format == IMPORT_3DS)
        whole.to_whole = (struct transform){{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    if (!add_node(session, nodes, session->scene->mRootNode, whole))
        return false;
    for (size_t index = 0; index < nodes->count; index++) {
        struct placed_node parent = nodes->items[index];
        for (unsigned child = 0; child < parent.node->mNumChildren; child++)
            if (!add_node(session, nodes, parent.node->mChildren[child], parent))
                return false;
    }
    return true;
}

/* The sum of its bones' transforms, each by its weight. */
struct skin_point {
    struct transform sum;
    double weight;
};

static void add_bone(const struct node_list *nodes, const struct aiBone *bone,
                     struct skin_point *skin) {
    size_t found = 0;
    while (found < nodes->count &&
           strcmp(nodes->items[found].node->mName.data, bone->mName.data) != 0)
        found++;
    if (found == nodes->count)
        return;
    struct transform offset = from_assimp(&bone->mOffsetMatrix);
    struct transform pose = transform_compose(&nodes->items[found].to_whole, &offset);
    for (unsigned index = 0; index < bone->mNumWeights; index++) {
        struct aiVertexWeight share = bone->mWeights[index];
        struct skin_point *point = &skin[share.mVertexId];
        point->weight += share.mWeight;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                point->sum.row[row][column] += share.mWeight * pose.row[row][column];
    }
}

static struct transform pose_of(const struct skin_point *point, const struct transform *of_node) {
    if (!point || !(point->weight > 0))
        return *of_node;
    struct transform pose = point->sum;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            pose.row[row][column] /= point->weight;
    return pose;
}

/* By the transposed inverse. Zero, for flat shading, if that fails. */
static vec3 carry_normal(const struct transform *pose, struct aiVector3D normal) {
    struct transform inverse;
    if (!transform_invert(pose, &inverse))
        return vec3_all(0);
    double result[3], square = 0;
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = inverse.row[0][axis] * normal.x + inverse.row[1][axis] * normal.y +
                       inverse.row[2][axis] * normal.z;
        square += result[axis] * result[axis];
    }
    if (!isnormal(square))
        return vec3_all(0);
    double length = sqrt(square);
    return vec3_make((float)(result[0] / length), (float)(result[1] / length),
                     (float)(result[2] / length));
}

static struct vertex_record make_vertex(const struct session *session, const struct aiMesh *mesh,
                                        unsigned index, const struct transform *pose) {
    struct vertex_record vertex = {.color = vec3_all(1)};
    struct aiVector3D position = mesh->mVertices[index];
    transform_point(pose, (const double[3]){position.x, position.y, position.z}, vertex.point);
    if (mesh->mNormals)
        vertex.normal = carry_normal(pose, mesh->mNormals[index]);
    if (mesh->mColors[0]) {
        struct aiColor4D color = mesh->mColors[0][index];
        vertex.color =
            vec3_min(vec3_max(vec3_make(color.r, color.g, color.b), vec3_all(0)), vec3_all(1));
    }
    const struct aiVector3D *coordinates =
        mesh->mTextureCoords[session->coordinate_sets[mesh->mMaterialIndex]];
    coordinates = coordinates ? coordinates : mesh->mTextureCoords[0];
    if (coordinates) {
        vertex.coordinates[0] = builder_coordinate(coordinates[index].x);
        vertex.coordinates[1] = builder_coordinate(coordinates[index].y);
    }
    return vertex;
}

/* Under a mirroring transform the corners are reversed, so that the front stays the front. */
static bool write_faces(struct session *session, const struct aiMesh *mesh, bool is_mirrored) {
    size_t count = FACES_FIRST;
    for (unsigned index = 0; index < mesh->mNumFaces; index++)
        count += 1 + (size_t)mesh->mFaces[index].mNumIndices;
    uint32_t *numbers = array_create(count, sizeof *numbers);
    if (!numbers)
        return error_out_of_memory(session->reader->err);
    numbers[FACES_MATERIAL] = mesh->mMaterialIndex;
    numbers[FACES_HAVE_COLORS] = mesh->mColors[0] != NULL;
    count = FACES_FIRST;
    for (unsigned index = 0; index < mesh->mNumFaces; index++) {
        struct aiFace face = mesh->mFaces[index];
        if (face.mNumIndices < 3)
            continue;
        numbers[count++] = face.mNumIndices;
        for (unsigned side = 0; side < face.mNumIndices; side++)
            numbers[count++] =
                face.mIndices[is_mirrored && side > 0 ? face.mNumIndices - side : side];
    }
    record_write(session->records, RECORD_FACES, numbers, count * sizeof *numbers);
    free(numbers);
    return true;
}

static bool write_part(struct session *session, const struct node_list *nodes,
                       const struct aiMesh *mesh, const struct transform *to_whole) {
    struct vertex_record *vertices = array_create(mesh->mNumVertices, sizeof *vertices);
    struct skin_point *skin =
        mesh->mNumBones > 0 ? array_create(mesh->mNumVertices, sizeof *skin) : NULL;
    bool is_written = vertices && (skin || mesh->mNumBones == 0);
    if (is_written) {
        for (unsigned index = 0; index < mesh->mNumBones; index++)
            add_bone(nodes, mesh->mBones[index], skin);
        struct transform pose = *to_whole;
        for (unsigned index = 0; index < mesh->mNumVertices; index++) {
            pose = pose_of(skin ? &skin[index] : NULL, to_whole);
            vertices[index] = make_vertex(session, mesh, index, &pose);
        }
        record_write(session->records, RECORD_VERTICES, vertices,
                     mesh->mNumVertices * sizeof *vertices);
        is_written = write_faces(session, mesh, transform_determinant(&pose) < 0);
    }
    free(vertices);
    free(skin);
    return is_written || error_out_of_memory(session->reader->err);
}

bool session_write_parts(struct session *session) {
    struct node_list nodes = {0};
    bool is_written = place_nodes(session, &nodes);
    for (size_t index = 0; is_written && index < nodes.count; index++) {
        const struct placed_node *placed = &nodes.items[index];
        for (unsigned use = 0; is_written && use < placed->node->mNumMeshes; use++)
            is_written =
                write_part(session, &nodes, session->scene->mMeshes[placed->node->mMeshes[use]],
                           &placed->to_whole);
    }
    free(nodes.items);
    return is_written;
}
