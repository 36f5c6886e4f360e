#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"
#include "geometry/import/assimp/session.h"

static vec3 from_assimp(struct aiVector3D vector) {
    return vec3_make(vector.x, vector.y, vector.z);
}

static vec3 vertex_color(const struct session *session, struct aiColor4D given) {
    vec3 color = vec3_min(vec3_max(vec3_make(given.r, given.g, given.b), vec3_all(0)), vec3_all(1));
    for (int channel = 0; session->writer != WRITER_OTHER && channel < 3; channel++)
        color.axis[channel] = (float)srgb_to_linear(color.axis[channel]);
    return color;
}

static struct asset_vertex make_vertex(const struct session *session, const struct aiMesh *mesh,
                                       unsigned index) {
    struct asset_vertex vertex = {
        .position = from_assimp(mesh->mVertices[index]),
        .normal = mesh->mNormals ? from_assimp(mesh->mNormals[index]) : vec3_all(0),
        .color = mesh->mColors[0] ? vertex_color(session, mesh->mColors[0][index]) : vec3_all(1)};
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

_Static_assert(sizeof(struct aiVertexWeight) == sizeof(struct asset_weight) &&
                   offsetof(struct aiVertexWeight, mWeight) ==
                       offsetof(struct asset_weight, weight),
               "weights are written as Assimp holds them");

static void write_joint(struct session *session, const struct scene_node *node,
                        const struct aiBone *bone) {
    struct joint_record head = {session_transform(&bone->mOffsetMatrix), ASSET_NONE};
    if (session->dialect)
        session->dialect->bind(session, node, bone, &head);
    for (size_t index = 0;
         !session->dialect && head.node_index == ASSET_NONE && index < session->node_count; index++)
        if (strcmp(session->nodes[index].name, bone->mName.data) == 0)
            head.node_index = index;
    if (head.node_index != ASSET_NONE)
        records_write_parts(session->records, RECORD_JOINT, &head, sizeof head, bone->mWeights,
                            bone->mNumWeights * sizeof *bone->mWeights);
    else if (session->lost_joint_count++ == 0)
        session_tell(
            session, MESSAGE_WARNING,
            "the skin of \"%.80s\" has a joint that is no node of the scene; it moves without it",
            node->name);
}

static bool write_shifts(struct session *session, enum record_kind kind, const struct aiMesh *mesh,
                         const struct shape *shape) {
    bool is_position = kind == RECORD_POSITION_SHIFTS, is_shifted = false, is_finite = true;
    const struct aiVector3D *ends = is_position ? shape->positions : shape->normals,
                            *starts = is_position ? mesh->mVertices : mesh->mNormals;
    if (!ends || !starts)
        return true;
    vec3 *shifts = array_create(mesh->mNumVertices, sizeof *shifts);
    if (!shifts)
        return error_out_of_memory(session->reader->err);
    for (size_t index = 0; index < mesh->mNumVertices; index++) {
        shifts[index] = vec3_subtract(from_assimp(ends[index]),
                                      shape->is_shift ? vec3_all(0) : from_assimp(starts[index]));
        is_shifted |= !vec3_equal(shifts[index], vec3_all(0));
        is_finite &= isfinite(vec3_mean(shifts[index])) != 0;
    }
    if (is_shifted && is_finite)
        records_write(session->records, kind, shifts, mesh->mNumVertices * sizeof *shifts);
    free(shifts);
    return is_finite || !is_position ||
           READER_FAIL(session->reader,
                       "the morph \"%.80s\", or its mesh, has a coordinate that is not finite",
                       shape->name);
}

bool session_write_morph(struct session *session, const struct aiMesh *mesh, struct shape shape) {
    records_write_parts(session->records, RECORD_MORPH, &shape.weight, sizeof shape.weight,
                        shape.name, strlen(shape.name) + 1);
    return write_shifts(session, RECORD_POSITION_SHIFTS, mesh, &shape) &&
           write_shifts(session, RECORD_NORMAL_SHIFTS, mesh, &shape);
}

static bool write_mesh(struct session *session, const struct scene_node *node, unsigned use) {
    const struct aiMesh *mesh = session->scene->mMeshes[node->given_meshes[use]];
    if (!write_vertices(session, mesh) || !write_faces(session, mesh))
        return false;
    for (unsigned index = 0; index < mesh->mNumBones; index++)
        write_joint(session, node, mesh->mBones[index]);
    return !session->dialect || session->dialect->write_morphs(session, node, use);
}

/* Nodes share a mesh, unless each may deform it in a way of its own. */
static bool write_meshes_of(struct session *session, struct scene_node *node,
                            uint32_t *shared_plus_one, uint32_t *count) {
    node->mesh_indices = array_create(node->mesh_count, sizeof *node->mesh_indices);
    if (!node->mesh_indices)
        return error_out_of_memory(session->reader->err);
    for (unsigned use = 0; use < node->mesh_count; use++) {
        uint32_t own = 0,
                 *known = node->has_own_meshes ? &own : &shared_plus_one[node->given_meshes[use]];
        if (*known == 0) {
            if (!write_mesh(session, node, use))
                return false;
            *known = ++*count;
        }
        node->mesh_indices[use] = *known - 1;
    }
    return true;
}

bool session_write_meshes(struct session *session) {
    uint32_t *shared_plus_one = array_create(session->scene->mNumMeshes, sizeof(uint32_t)),
             count = 0;
    if (!shared_plus_one)
        return error_out_of_memory(session->reader->err);
    bool is_written = true;
    for (size_t index = 0; is_written && index < session->node_count; index++)
        is_written = write_meshes_of(session, &session->nodes[index], shared_plus_one, &count);
    free(shared_plus_one);
    return is_written;
}
