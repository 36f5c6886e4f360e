/* A mesh has blend shapes, which have channels, each with its weight and its shapes. */
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/fbx/steps.h"

#define FOR_EACH_CHANNEL(channel, geometry)                                                        \
    FBX_FOR_EACH (blend, (geometry)->sources, "Deformer", "BlendShape")                            \
        FBX_FOR_EACH (channel, blend->object->sources, "Deformer", "BlendShapeChannel")

static struct parameter weight_of(const struct fbx_object *channel) {
    double usual = fbx_value(fbx_child(channel->element, "DeformPercent"), 0).number;
    return fbx_parameter(channel, "DeformPercent", 0, isfinite(usual) ? usual : 0);
}

/* Its last shape is that of the full weight, and any others are stops on the way there. Assimp
 * names a shape after itself or after its channel, by its release. */
static struct shape shape_of(struct session *session, const struct aiMesh *mesh,
                             const struct fbx_object *channel, bool warns) {
    struct shape shape = {.name = channel->name.begin,
                          .weight = weight_of(channel).rest * FBX_PERCENT};
    const struct fbx_object *full = NULL;
    FBX_FOR_EACH (link, channel->sources, "Geometry", "Shape")
        full = link->object;
    if (warns && full != fbx_source(channel, "Geometry", "Shape"))
        session_tell(session, MESSAGE_WARNING,
                     "the morph \"%.80s\" goes straight to its full shape, past those in between",
                     shape.name);
    for (unsigned index = 0; full && index < mesh->mNumAnimMeshes; index++) {
        const struct aiAnimMesh *given = mesh->mAnimMeshes[index];
        const struct fbx_object *named = fbx_tagged(session->document, given->mName.data);
        if ((named == full || named == channel) && given->mNumVertices == mesh->mNumVertices) {
            shape.positions = given->mVertices;
            shape.normals = given->mNormals;
        }
    }
    return shape;
}

bool fbx_write_morphs(struct session *session, const struct scene_node *node, unsigned use) {
    const struct aiMesh *mesh = session->scene->mMeshes[node->given_meshes[use]];
    const struct fbx_object *geometry = fbx_source(node->source, "Geometry", "Mesh");
    if (!geometry)
        return true;
    FOR_EACH_CHANNEL (channel, geometry)
        if (!session_write_morph(session, mesh, shape_of(session, mesh, channel->object, use == 0)))
            return false;
    return true;
}

bool fbx_animate_morphs(struct session *session, const struct scene_node *node,
                        struct time_range range) {
    const struct fbx_object *geometry = fbx_source(node->source, "Geometry", "Mesh");
    if (!geometry || node->mesh_count == 0)
        return true;
    size_t count = 0;
    FOR_EACH_CHANNEL (channel, geometry)
        count++;
    struct parameter *weights = array_create(count, sizeof *weights), *next = weights;
    if (!weights)
        return error_out_of_memory(session->reader->err);
    FOR_EACH_CHANNEL (channel, geometry)
        *next++ = weight_of(channel->object);
    struct curve_track track = {TARGET_MORPH_WEIGHTS, node->index, weights, count,
                                .factor = FBX_PERCENT};
    bool is_written = resample_write(session, &track, range);
    free(weights);
    return is_written;
}
