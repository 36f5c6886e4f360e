/* A morph's targets are geometries like its own, so Assimp gives their vertices in the same order.
 */
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/collada/steps.h"

static const struct aiMesh *mesh_of(const struct session *session, const struct scene_node *node,
                                    unsigned use) {
    return session->scene->mMeshes[node->given->mMeshes[use]];
}

/* Assimp names a mesh by the id of its geometry. Blender puts the geometry on the node, and not the
 * morph. */
static const struct xml_element *find_morph(const struct session *session,
                                            const struct scene_node *node, unsigned use) {
    const struct collada *file = session->document;
    const struct xml_element *geometry = collada_find(
                                 file, span_of(mesh_of(session, node, use)->mName.data),
                                 "geometry"),
                             *morph = NULL;
    if (!geometry)
        return NULL;
    XML_FOR_EACH (instance, node->source, "instance_controller")
        if (collada_geometry(file, instance, &morph) == geometry && morph)
            return morph;
    return session_is_from_blender(session) ? file->notes[geometry->index].morph : NULL;
}

static const struct xml_element *array_of(const struct collada *file,
                                          const struct xml_element *morph, const char *semantic) {
    return collada_array(collada_input(file, xml_child(morph, "targets"), semantic));
}

/* The caller frees them. NULL on failure. */
static struct parameter *read_weights(struct session *session, const struct xml_element *morph,
                                      size_t *count) {
    struct span ids = collada_text(array_of(session->document, morph, "MORPH_TARGET")), id;
    for (*count = 0; span_next_word(&ids, &id);)
        ++*count;
    struct parameter *weights = array_create(*count, sizeof *weights);
    if (weights)
        (void)collada_parameters(
            session->document, array_of(session->document, morph, "MORPH_WEIGHT"), *count, weights);
    else
        error_out_of_memory(session->reader->err);
    return weights;
}

/* A geometry is a mesh for each of its materials. NULL if the target has none to match. */
static const struct aiMesh *matching_mesh(const struct session *session,
                                          const struct scene_node *node, unsigned use,
                                          const struct xml_element *target) {
    const struct collada *file = session->document;
    const struct aiMesh *base = mesh_of(session, node, use);
    uint32_t carrier_plus_one = target ? file->notes[target->index].node_index_plus_one : 0;
    const struct scene_node *carrier =
        carrier_plus_one ? &session->nodes[carrier_plus_one - 1] : NULL;
    unsigned place = 0;
    for (unsigned earlier = 0; earlier < use; earlier++)
        place += strcmp(mesh_of(session, node, earlier)->mName.data, base->mName.data) == 0;
    if (!carrier || carrier->given->mNumMeshes == 0)
        return NULL;
    const struct aiMesh *mesh = mesh_of(session, carrier, place % carrier->given->mNumMeshes);
    return mesh->mNumVertices == base->mNumVertices ? mesh : NULL;
}

bool collada_write_morphs(struct session *session, const struct scene_node *node, unsigned use) {
    const struct xml_element *morph = find_morph(session, node, use);
    size_t count = 0;
    struct parameter *weights = read_weights(session, morph, &count);
    struct span ids = collada_text(array_of(session->document, morph, "MORPH_TARGET")), id;
    bool is_written = weights != NULL;
    for (size_t index = 0; is_written && index < count && span_next_word(&ids, &id); index++) {
        const struct xml_element *target = collada_find(session->document, id, "geometry");
        const struct aiMesh *mesh = matching_mesh(session, node, use, target);
        struct shape shape = {collada_name(target), weights[index].rest,
                              mesh ? mesh->mVertices : NULL, mesh ? mesh->mNormals : NULL,
                              xml_attribute_is(morph, "method", "RELATIVE")};
        if (!mesh)
            session_tell(
                session, MESSAGE_WARNING,
                "the morph target \"%.*s\" is missing or unlike its mesh, and does nothing",
                SPAN_ARGUMENTS(id));
        is_written = session_write_morph(session, mesh_of(session, node, use), shape);
    }
    free(weights);
    return is_written;
}

bool collada_animate_morphs(struct session *session, const struct scene_node *node,
                            struct time_range range) {
    const struct xml_element *morph = NULL;
    for (unsigned use = 0; !morph && use < node->mesh_count; use++)
        morph = find_morph(session, node, use);
    struct curve_track track = {TARGET_MORPH_WEIGHTS, node->index, .factor = 1};
    struct parameter *weights = read_weights(session, morph, &track.parameter_count);
    track.parameters = weights;
    bool is_written = weights && resample_write(session, &track, range);
    free(weights);
    return is_written;
}
