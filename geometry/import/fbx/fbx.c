#include "geometry/import/fbx/fbx.h"

#include <stdlib.h>

#include "geometry/import/fbx/steps.h"

enum { CENTIMETRES_PER_METRE = 100, Y_AXIS = 1 };

static bool prepare(struct session *session) {
    struct fbx_file *file = session->document = calloc(1, sizeof *file);
    if (!file)
        return error_out_of_memory(session->reader->err);
    if (!fbx_read_objects(session->reader, file))
        return false;
    const struct fbx_object settings = {.element = fbx_child(&file->root, "GlobalSettings")};
    session->says_y_is_up = fbx_number(&settings, "UpAxis", 0, Y_AXIS) == Y_AXIS;
    session->units_per_metre =
        CENTIMETRES_PER_METRE / fbx_number(&settings, "UnitScaleFactor", 0, 1);
    return true;
}

/* Assimp leaves out a mesh that it cannot read, and says nothing. */
static bool check_mesh(struct session *session, const struct scene_node *node) {
    const struct fbx_object *geometry = fbx_source(node->source, "Geometry", "Mesh");
    if (!geometry || node->mesh_count > 0)
        return true;
    size_t count = 0;
    double *corners =
        fbx_array(session->reader, fbx_child(geometry->element, "PolygonVertexIndex"), &count);
    bool is_read = corners != NULL;
    free(corners);
    return is_read &&
           (count == 0 ||
            fbx_fail(session->reader, geometry->element,
                     "the mesh of \"%.80s\" has an index out of range, or a damaged array",
                     node->name));
}

/* Some releases of Assimp turn and scale the root. */
static bool describe_nodes(struct session *session) {
    session->nodes->record.to_parent = transform_identity();
    session->nodes->name = "";
    for (size_t index = 1, count = session->node_count; index < count; index++) {
        struct scene_node *node = &session->nodes[index];
        struct fbx_object *model = fbx_tagged(session->document, node->name);
        if (!model)
            continue;
        model->node_index_plus_one = node->index + 1;
        node->source = model;
        node->name = model->name.begin;
        if (fbx_source(model, "Geometry", "NurbsSurface") ||
            fbx_source(model, "Geometry", "TrimNurbsSurface"))
            session_tell(session, MESSAGE_WARNING,
                         "the NURBS of \"%.80s\" are left out; export them as polygons",
                         node->name);
        if (!check_mesh(session, node) || !fbx_place(session, node->index))
            return false;
    }
    return true;
}

static const struct fbx_object *find_cluster(const struct fbx_object *model,
                                             const struct fbx_object *bone) {
    FBX_FOR_EACH (cluster, bone->targets, "Deformer", "Cluster")
        FBX_FOR_EACH (skin, cluster->object->targets, "Deformer", "Skin")
            FBX_FOR_EACH (geometry, skin->object->targets, "Geometry", NULL)
                if (geometry->object == fbx_source(model, "Geometry", "Mesh"))
                    return cluster->object;
    return NULL;
}

/* A cluster's Transform leads from the model to the bone, as they were when it was bound. */
static void bind(struct session *session, const struct scene_node *node, const struct aiBone *bone,
                 struct joint_record *joint) {
    const struct fbx_object *model = fbx_tagged(session->document, bone->mName.data);
    if (!model || model->node_index_plus_one == 0)
        return;
    joint->node_index = model->node_index_plus_one - 1;
    const struct fbx_object *cluster = find_cluster(node->source, model);
    size_t count = 0;
    double *columns =
        cluster ? fbx_array(session->reader, fbx_child(cluster->element, "Transform"), &count)
                : NULL;
    if (columns && count == 16) {
        for (int index = 0; index < 12; index++)
            joint->inverse_bind.row[index / 4][index % 4] = columns[4 * (index % 4) + index / 4];
        if (!node->given)
            joint->inverse_bind = transform_compose(&joint->inverse_bind, &node->record.to_parent);
    }
    free(columns);
}

const struct dialect fbx_dialect = {
    prepare, describe_nodes, bind, fbx_write_morphs, fbx_write_camera_and_lamp, fbx_write_clips};
