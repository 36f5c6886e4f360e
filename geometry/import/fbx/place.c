/* Where a model stands in its parent. As the FBX SDK's manual gives it, with the last acting first:
 * translation, rotation offset, rotation pivot, pre-rotation, rotation, the inverses of
 * post-rotation and of that pivot, scaling offset, scaling pivot, scaling, and that pivot's
 * inverse.
 */
#include <string.h>

#include "geometry/import/assimp/turn.h"
#include "geometry/import/fbx/steps.h"

/* Where each vector starts among the parameters. */
enum { TRANSLATION = 0, ROTATION = 3, SCALING = 6, PARENT_SCALING = 9, PARAMETER_COUNT = 12 };
enum { ORDER_COUNT = 6, INHERITS_NO_SCALE = 2 };

/* What no curve changes. */
struct frame {
    int order;
    struct transform before, after; /* the pre-rotation, and the inverse of the post-rotation */
    double rotation_offset[3], rotation_pivot[3], scaling_offset[3], scaling_pivot[3];
};

static void read_vector(const struct fbx_object *model, const char *property, double usual,
                        double vector[3]) {
    for (size_t axis = 0; axis < 3; axis++)
        vector[axis] = fbx_number(model, property, axis, usual);
}

static struct transform turn_by(const double degrees[3], int order) {
    static const char *const orders[ORDER_COUNT] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    struct transform turn = transform_identity();
    for (const char *letter = orders[order]; *letter; letter++) {
        double axis[3] = {0};
        axis[*letter - 'x'] = 1;
        struct transform step = turn_about(axis, degrees[*letter - 'x']);
        turn = transform_compose(&step, &turn);
    }
    return turn;
}

static struct transform read_turn(const struct fbx_object *model, const char *property) {
    double degrees[3];
    read_vector(model, property, 0, degrees);
    return turn_by(degrees, 0);
}

static struct frame read_frame(const struct fbx_object *model) {
    double order = fbx_number(model, "RotationOrder", 0, 0);
    struct frame frame = {.order = order > 0 && order < ORDER_COUNT ? (int)order : 0,
                          .before = read_turn(model, "PreRotation")};
    struct transform post = read_turn(model, "PostRotation");
    (void)transform_invert(&post, &frame.after);
    read_vector(model, "RotationOffset", 0, frame.rotation_offset);
    read_vector(model, "RotationPivot", 0, frame.rotation_pivot);
    read_vector(model, "ScalingOffset", 0, frame.scaling_offset);
    read_vector(model, "ScalingPivot", 0, frame.scaling_pivot);
    return frame;
}

/* A joint of Maya's does not take on the scale of the joint above it. */
static void read_parameters(const struct session *session, const struct scene_node *node,
                            struct parameter parameters[PARAMETER_COUNT]) {
    const struct fbx_object *model = node->source,
                            *parent = session->nodes[node->record.parent_index].source;
    bool undoes_scale = parent && fbx_number(model, "InheritType", 0, 0) == INHERITS_NO_SCALE;
    for (size_t axis = 0; axis < 3; axis++) {
        parameters[TRANSLATION + axis] = fbx_parameter(model, "Lcl Translation", axis, 0);
        parameters[ROTATION + axis] = fbx_parameter(model, "Lcl Rotation", axis, 0);
        parameters[SCALING + axis] = fbx_parameter(model, "Lcl Scaling", axis, 1);
        parameters[PARENT_SCALING + axis] = undoes_scale
                                                ? fbx_parameter(parent, "Lcl Scaling", axis, 1)
                                                : (struct parameter){1, NULL};
    }
}

/* The matrix, and the same as its parts. */
static struct transform compose(const struct frame *frame, const double *values,
                                struct asset_placement *placement) {
    struct transform turn = turn_by(values + ROTATION, frame->order);
    turn = transform_compose(&turn, &frame->after);
    turn = transform_compose(&frame->before, &turn);
    *placement = asset_placement_of(&turn);
    double origin[3], turned[3];
    for (int axis = 0; axis < 3; axis++) {
        double scale = values[SCALING + axis], undone = values[PARENT_SCALING + axis];
        placement->scale[axis] = undone != 0 ? scale / undone : scale;
        origin[axis] = (1 - scale) * frame->scaling_pivot[axis] + frame->scaling_offset[axis] -
                       frame->rotation_pivot[axis];
    }
    transform_point(&turn, origin, turned);
    for (int row = 0; row < 3; row++) {
        turn.row[row][3] = placement->translation[row] = values[TRANSLATION + row] +
                                                         frame->rotation_offset[row] +
                                                         frame->rotation_pivot[row] + turned[row];
        for (int column = 0; column < 3; column++)
            turn.row[row][column] *= placement->scale[column];
    }
    return turn;
}

static void evaluate(const void *frame, const double *values, double *result) {
    struct asset_placement placement;
    (void)compose(frame, values, &placement);
    memcpy(result, &placement, sizeof placement);
}

/* A model's geometric transform moves its meshes and not its children, so it gets a node. */
static bool shift_meshes(struct session *session, uint32_t node_index) {
    const struct fbx_object *model = session->nodes[node_index].source;
    struct transform shift = read_turn(model, "GeometricRotation"), none = transform_identity();
    bool is_shifted = false;
    for (size_t row = 0; row < 3; row++) {
        shift.row[row][3] = fbx_number(model, "GeometricTranslation", row, 0);
        for (size_t column = 0; column < 4; column++) {
            shift.row[row][column] *=
                column < 3 ? fbx_number(model, "GeometricScaling", column, 1) : 1;
            is_shifted |= shift.row[row][column] != none.row[row][column];
        }
    }
    if (!is_shifted || session->nodes[node_index].mesh_count == 0)
        return true;
    struct scene_node *carrier = session_add_node(session, node_index),
                      *node = &session->nodes[node_index];
    if (!carrier)
        return false;
    carrier->record.to_parent = shift;
    carrier->name = node->name;
    carrier->source = model;
    carrier->given_meshes = node->given_meshes;
    carrier->mesh_count = node->mesh_count;
    node->mesh_count = 0;
    return true;
}

bool fbx_place(struct session *session, uint32_t node_index) {
    struct scene_node *node = &session->nodes[node_index];
    const struct fbx_object *model = node->source;
    struct frame frame = read_frame(model);
    struct parameter parameters[PARAMETER_COUNT];
    double values[PARAMETER_COUNT];
    read_parameters(session, node, parameters);
    resample_rest_values(parameters, PARAMETER_COUNT, values);
    node->record.to_parent = compose(&frame, values, &node->record.rest);
    node->record.is_hidden = fbx_number(model, "Visibility", 0, 1) == 0;
    FBX_FOR_EACH (link, model->sources, "Model", NULL)
        if (span_is(link->property, "LookAtProperty"))
            session_tell(
                session, MESSAGE_WARNING,
                "\"%.80s\" does not follow its target; bake its rotation before the export",
                node->name);
    return shift_meshes(session, node_index);
}

bool fbx_animate_place(struct session *session, const struct scene_node *node,
                       struct time_range range) {
    const struct fbx_object *model = node->source,
                            *parent = session->nodes[node->record.parent_index].source;
    if (!model->drivers && !(parent && parent->drivers))
        return true;
    struct frame frame = read_frame(model);
    struct parameter parameters[PARAMETER_COUNT],
        visibility = fbx_parameter(node->source, "Visibility", 0, 1);
    read_parameters(session, node, parameters);
    struct curve_track place = {TARGET_TRANSLATION,
                                node->index,
                                parameters,
                                PARAMETER_COUNT,
                                evaluate,
                                &frame,
                                .is_bent = parameters[ROTATION].curve ||
                                           parameters[ROTATION + 1].curve ||
                                           parameters[ROTATION + 2].curve};
    struct curve_track shown = {TARGET_VISIBILITY, node->index, &visibility, 1, .factor = 1};
    return resample_write(session, &place, range) && resample_write(session, &shown, range);
}
