#include "geometry/import/collada/collada.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/import/collada/steps.h"

static bool prepare(struct session *session) {
    struct reader *reader = session->reader;
    struct collada *file = session->document = calloc(1, sizeof *file);
    if (!file)
        return error_out_of_memory(reader->err);
    if (!collada_read(reader, file) || !collada_check(reader, file))
        return false;
    const struct xml_element *up = xml_child(xml_child(file->xml.root, "asset"), "up_axis");
    session->says_y_is_up = !up || span_starts_with(collada_text(up), "Y");
    session->units_per_metre = 1; /* Assimp scales the root so */
    return collada_rewrite(reader, file);
}

static bool describe_nodes(struct session *session) {
    struct collada *file = session->document;
    session->nodes->name = "";
    for (size_t index = 1; index < session->node_count; index++) {
        struct scene_node *node = &session->nodes[index];
        const struct xml_element *element = collada_tagged(file, node->name);
        if (!element)
            continue;
        file->notes[element->index].node_index_plus_one = node->index + 1;
        if (xml_is(element, "geometry")) {
            node->name = "";
            node->mesh_count = 0;
            continue;
        }
        node->source = element;
        node->name = collada_name(element);
        node->has_own_meshes = xml_child(element, "instance_controller");
        node->record.rest = asset_placement_of(&node->record.to_parent);
    }
    return true;
}

static bool has(const struct xml_element *element, const char *attribute, const char *value) {
    const char *own = xml_attribute(element, attribute);
    return own && strcmp(own, value) == 0;
}

/* A skin names a joint by its sid. Some exporters use its id, or its name. */
static const struct xml_element *find_joint(const struct xml_element *top, const char *name) {
    static const char *const attributes[] = {"sid", "id", "name", NULL};
    for (const char *const *attribute = attributes; *attribute; attribute++)
        for (const struct xml_element *inner = top; inner; inner = xml_following(inner, top))
            if (xml_is(inner, "node") && has(inner, *attribute, name))
                return inner;
    return NULL;
}

/* Two rigs may name their joints alike, so the skeletons that the instance names come first. */
static const struct xml_element *
search_skeletons(const struct collada *file, const struct xml_element *node, const char *name) {
    XML_FOR_EACH (instance, node, "instance_controller")
        XML_FOR_EACH (skeleton, instance, "skeleton") {
            const struct xml_element *joint =
                find_joint(collada_find(file, collada_text(skeleton), "node"), name);
            if (joint)
                return joint;
        }
    const struct xml_element *joint = NULL;
    for (; node && !joint; node = node->parent)
        joint = find_joint(node, name);
    return joint;
}

/* A rig in the library may be in the scene many times. The joint's copy is the nearest relative. */
static uint32_t nearest_copy(const struct session *session, const struct scene_node *node,
                             const struct xml_element *joint) {
    uint32_t best = ASSET_NONE, deepest = 0;
    for (uint32_t index = 0; index < session->node_count; index++) {
        if (session->nodes[index].source != joint)
            continue;
        uint32_t shared = index, other = node->index;
        while (shared != other) {
            uint32_t *later = shared > other ? &shared : &other;
            *later = session->nodes[*later].record.parent_index;
        }
        if (best == ASSET_NONE || shared > deepest) {
            best = index;
            deepest = shared;
        }
    }
    return best;
}

/* Blender gives the shape of a skin in the space of its parent, where it should be that of the
 * scene. Its joints stand as they were bound. */
static void rebind(const struct session *session, const struct scene_node *node,
                   struct joint_record *joint) {
    const struct xml_element *controller = collada_follow(
        session->document, xml_child(node->source, "instance_controller"), "url", "controller");
    struct span text = collada_text(xml_child(xml_child(controller, "skin"), "bind_shape_matrix"));
    double numbers[12];
    struct transform shape, to_joint;
    if (collada_take_numbers(&text, 12, numbers) < 12 ||
        !transform_invert(&session->nodes[joint->node_index].to_whole, &to_joint))
        return;
    memcpy(shape.row, numbers, sizeof shape.row);
    shape = transform_compose(&session->nodes[node->record.parent_index].to_whole, &shape);
    joint->inverse_bind = transform_compose(&to_joint, &shape);
}

static void bind(struct session *session, const struct scene_node *node, const struct aiBone *bone,
                 struct joint_record *joint) {
    const struct xml_element *element =
        search_skeletons(session->document, node->source, bone->mName.data);
    if (element)
        joint->node_index = nearest_copy(session, node, element);
    if (joint->node_index != ASSET_NONE && session->writer == WRITER_BLENDER && node->depth > 1)
        rebind(session, node, joint);
}

const struct dialect collada_dialect = {prepare,
                                        describe_nodes,
                                        bind,
                                        collada_write_morphs,
                                        collada_write_camera_and_lamp,
                                        collada_write_clips};
