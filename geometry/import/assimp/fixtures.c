#include "geometry/import/assimp/fixtures.h"

/* Blender fits its sensor to the longer side of the picture, and always calls that the width. */
double fixture_height(const struct session *session, double width, double aspect) {
    if (aspect > 0 && aspect < 1 && session->writer == WRITER_BLENDER)
        return width;
    return width / (aspect > 0 ? aspect : USUAL_ASPECT);
}

static void measure_model(struct session *session) {
    struct spread *spread = &session->spread;
    for (size_t index = 0; index < session->node_count; index++) {
        const struct scene_node *node = &session->nodes[index];
        for (unsigned use = 0; use < node->mesh_count; use++) {
            const struct aiMesh *mesh = session->scene->mMeshes[node->given_meshes[use]];
            for (unsigned vertex = 0; vertex < mesh->mNumVertices; vertex++) {
                struct aiVector3D own = mesh->mVertices[vertex];
                double point[3];
                transform_point(&node->to_whole, (const double[]){own.x, own.y, own.z}, point);
                spread->count++;
                for (int axis = 0; axis < 3; axis++) {
                    double step = point[axis] - spread->mean[axis];
                    spread->mean[axis] += step / spread->count;
                    spread->squares += step * (point[axis] - spread->mean[axis]);
                }
            }
        }
    }
}

/* The root of the mean square, over the vertices. */
static double distance_to_model(struct session *session, const struct scene_node *node) {
    const struct spread *spread = &session->spread;
    if (spread->count == 0)
        measure_model(session);
    double square = spread->squares / fmax(spread->count, 1);
    for (int axis = 0; axis < 3; axis++)
        square += pow(node->to_whole.row[axis][3] - spread->mean[axis], 2);
    return sqrt(square);
}

double fixture_length(const struct scene_node *node, int axis) {
    const double(*rows)[4] = node->to_whole.row;
    return hypot(hypot(rows[0][axis], rows[1][axis]), rows[2][axis]);
}

/* It spans its node's X, and whichever other axis is its own Y. */
static double area_of(const struct scene_node *node, const struct asset_lamp *lamp) {
    int upright = lamp->to_node.row[1][1] != 0 ? 1 : 2;
    return lamp->size[0] * fixture_length(node, 0) * lamp->size[1] * fixture_length(node, upright);
}

/* Blender writes a sun's irradiance, and the watts of other lamps. Elsewhere a strength of 1 makes
 * white paint that faces the lamp look white, which takes an irradiance of pi. Our lamps fade with
 * the square of the distance, so one that does not is matched where the model is. */
double fixture_lamp_unit(struct session *session, const struct scene_node *node,
                         const struct asset_lamp *lamp, struct falloff falloff) {
    bool is_in_watts = session->writer == WRITER_BLENDER, is_area = lamp->kind == ASSET_LAMP_AREA;
    if (lamp->kind == ASSET_LAMP_AMBIENT)
        return 1;
    if (lamp->kind == ASSET_LAMP_SUN)
        return is_in_watts ? 1 : PI;
    double on_axis = pow(session->units_per_metre, 2) / (is_area ? PI : 4 * PI);
    if (!is_in_watts) {
        double distance = distance_to_model(session, node), divisor = 0;
        for (int power = 3; power >= 0; power--)
            divisor = divisor * distance + falloff.terms[power];
        on_axis = PI * distance * distance / (divisor > 0 ? divisor : 1);
    }
    return is_area ? on_axis / area_of(node, lamp) : on_axis;
}

void fixture_write_camera(struct session *session, struct scene_node *node,
                          struct asset_camera camera) {
    if (!records_accept_camera(&camera)) {
        session_tell(session, MESSAGE_WARNING,
                     "the camera \"%.80s\" has no proper field of view, and is left out",
                     node->name);
        return;
    }
    node->record.camera_index = session->camera_count++;
    records_write(session->records, RECORD_CAMERA, &camera, sizeof camera);
}

void fixture_write_lamp(struct session *session, struct scene_node *node, struct asset_lamp lamp) {
    lamp.outer_radians = fmin(fmax(lamp.outer_radians, 0), PI);
    lamp.inner_radians = fmin(fmax(lamp.inner_radians, 0), lamp.outer_radians);
    if (!records_accept_lamp(&lamp)) {
        session_tell(session, MESSAGE_WARNING,
                     "the lamp \"%.80s\" has a negative or endless strength, and is left out",
                     node->name);
        return;
    }
    node->record.lamp_index = session->lamp_count++;
    records_write(session->records, RECORD_LAMP, &lamp, sizeof lamp);
}
