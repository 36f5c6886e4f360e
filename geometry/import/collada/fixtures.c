/* Cameras and lamps point along -Z, as an asset's do. */
#include "geometry/import/assimp/fixtures.h"

#include "geometry/base/array.h"
#include "geometry/import/collada/steps.h"

#define HALF_DEGREE (PI / 360)
enum { BLENDER_AREA = 4 };

/* A view is given across, or up, or both: as an angle, or as half the size of a parallel one. */
struct optics {
    const struct session *session;
    double unit; /* of a parallel view's size, in the whole */
    struct parameter parameter;
    bool is_parallel, is_across;
    double aspect;
};

static const struct xml_element *carried(const struct session *session,
                                         const struct scene_node *node, const char *instance,
                                         const char *name) {
    return collada_follow(session->document, xml_child(node->source, instance), "url", name);
}

static struct optics read_optics(const struct session *session, const struct scene_node *node,
                                 const struct xml_element *camera) {
    const struct xml_element *common = collada_inside(camera, "technique_common");
    bool is_parallel = xml_child(common, "orthographic");
    const struct xml_element *across = collada_inside(common, is_parallel ? "xmag" : "xfov"),
                             *up = collada_inside(common, is_parallel ? "ymag" : "yfov");
    struct optics optics = {session, fixture_length(node, 1), .is_parallel = is_parallel,
                            .is_across = !up};
    (void)collada_parameters(session->document, up ? up : across, 1, &optics.parameter);
    double width = collada_number(across, 0), height = collada_number(up, 0);
    double ratio = height <= 0   ? 0
                   : is_parallel ? width / height
                                 : tan(width * HALF_DEGREE) / tan(height * HALF_DEGREE);
    optics.aspect = collada_number(collada_inside(common, "aspect_ratio"), ratio);
    return optics;
}

/* The vertical angle, or the height of a parallel view. */
static void evaluate_view(const void *context, const double *value, double *result) {
    const struct optics *optics = context;
    double half = optics->is_parallel ? *value : tan(*value * HALF_DEGREE);
    if (optics->is_across)
        half = fixture_height(optics->session, half, optics->aspect);
    *result = 2 * (optics->is_parallel ? half * optics->unit : atan(half));
}

static void write_camera(struct session *session, struct scene_node *node,
                         const struct xml_element *given) {
    struct optics optics = read_optics(session, node, given);
    struct asset_camera camera = {.projection = optics.is_parallel ? PROJECTION_ORTHOGRAPHIC
                                                                   : PROJECTION_PERSPECTIVE,
                                  .to_node = transform_identity(),
                                  .aspect = optics.aspect};
    evaluate_view(&optics, &optics.parameter.rest,
                  optics.is_parallel ? &camera.height : &camera.lens_radians);
    fixture_write_camera(session, node, camera);
    if (collada_number(collada_inside(given, "shiftx"), 0) != 0 ||
        collada_number(collada_inside(given, "shifty"), 0) != 0)
        session_tell(session, MESSAGE_WARNING, LENS_SHIFT_LEFT_OUT, node->name);
}

bool collada_animate_camera(struct session *session, const struct scene_node *node,
                            struct time_range range) {
    if (node->record.camera_index == ASSET_NONE)
        return true;
    struct optics optics =
        read_optics(session, node, carried(session, node, "instance_camera", "camera"));
    struct curve_track track = {optics.is_parallel ? TARGET_VIEW_HEIGHT : TARGET_LENS,
                                node->record.camera_index,
                                &optics.parameter,
                                1,
                                evaluate_view,
                                &optics,
                                .is_bent = true};
    return resample_write(session, &track, range);
}

/* Blender writes an area as a point, with its kind and its size among the extras. Its squares and
 * discs have even numbers, and only one size. */
static void read_kind(const struct session *session, const struct xml_element *light,
                      struct asset_lamp *lamp) {
    const struct xml_element *common = xml_child(light, "technique_common");
    lamp->kind = xml_child(common, "ambient")       ? ASSET_LAMP_AMBIENT
                 : xml_child(common, "directional") ? ASSET_LAMP_SUN
                 : xml_child(common, "spot")        ? ASSET_LAMP_SPOT
                                                    : ASSET_LAMP_POINT;
    if (session->writer != WRITER_BLENDER ||
        collada_number(collada_inside(light, "type"), 0) != BLENDER_AREA)
        return;
    double shape = collada_number(collada_inside(light, "area_shape"), 0);
    lamp->kind = ASSET_LAMP_AREA;
    lamp->size[0] = collada_number(collada_inside(light, "area_size"), 1);
    lamp->size[1] = fmod(shape, 2) == 0 ? lamp->size[0]
                                        : collada_number(collada_inside(light, "area_sizey"), 1);
}

enum { RED, INTENSITY = 3, ANGLE, LAMP_PARAMETER_COUNT };

struct light {
    struct asset_lamp lamp;
    struct parameter parameters[LAMP_PARAMETER_COUNT];
    double unit, inner_share;
};

/* The share of a spot's angle that has full light. Blender and 3ds Max say; else it is where the
 * cosine to the power of the exponent is still near 1. */
static double inner_share(const struct session *session, const struct xml_element *light,
                          double degrees) {
    const double near_full = 0.9;
    double exponent = collada_number(collada_inside(light, "falloff_exponent"), 0);
    double inner =
        collada_number(collada_inside(light, "hotspot_beam"),
                       exponent > 0 ? acos(pow(near_full, 1 / exponent)) / HALF_DEGREE : degrees);
    return fmin(session_is_from_blender(session) ? 1 - exponent : inner / degrees, 1);
}

/* Maya and 3ds Max keep an intensity among the extras. */
static struct light read_light(struct session *session, const struct scene_node *node,
                               const struct xml_element *given) {
    static const char *const terms[] = {"constant_attenuation", "linear_attenuation",
                                        "quadratic_attenuation"};
    const struct collada *file = session->document;
    struct light light = {.lamp.to_node = transform_identity(),
                          .parameters = {{1, NULL}, {1, NULL}, {1, NULL}, {1, NULL}, {180, NULL}}};
    const struct xml_element *intensity = collada_inside(given, "intensity");
    read_kind(session, given, &light.lamp);
    (void)collada_parameters(file, collada_inside(given, "color"), 3, &light.parameters[RED]);
    (void)collada_parameters(file, intensity ? intensity : collada_inside(given, "multiplier"), 1,
                             &light.parameters[INTENSITY]);
    (void)collada_parameters(file, collada_inside(given, "falloff_angle"), 1,
                             &light.parameters[ANGLE]);
    double metres =
        collada_attribute(xml_child(xml_child(file->xml.root, "asset"), "unit"), "meter", 1);
    struct falloff falloff = {0};
    for (int power = 0; power < 3; power++)
        falloff.terms[power] =
            collada_number(collada_inside(given, terms[power]), power == 0) / pow(metres, power);
    light.unit = fixture_lamp_unit(session, node, &light.lamp, falloff);
    light.inner_share = inner_share(session, given, light.parameters[ANGLE].rest);
    return light;
}

static void write_lamp(struct session *session, struct scene_node *node,
                       const struct xml_element *given) {
    struct light light = read_light(session, node, given);
    for (int channel = 0; channel < 3; channel++)
        light.lamp.color.axis[channel] = (float)light.parameters[RED + channel].rest;
    light.lamp.intensity = light.unit * light.parameters[INTENSITY].rest;
    light.lamp.outer_radians = light.parameters[ANGLE].rest * HALF_DEGREE;
    light.lamp.inner_radians = light.inner_share * light.lamp.outer_radians;
    fixture_write_lamp(session, node, light.lamp);
}

bool collada_animate_lamp(struct session *session, const struct scene_node *node,
                          struct time_range range) {
    uint32_t index = node->record.lamp_index;
    if (index == ASSET_NONE)
        return true;
    struct light light =
        read_light(session, node, carried(session, node, "instance_light", "light"));
    const struct curve_track tracks[] = {
        {TARGET_LAMP_COLOR, index, &light.parameters[RED], 3, .factor = 1},
        {TARGET_LAMP_INTENSITY, index, &light.parameters[INTENSITY], 1, .factor = light.unit},
        {TARGET_LAMP_INNER, index, &light.parameters[ANGLE], 1,
         .factor = light.inner_share * HALF_DEGREE},
        {TARGET_LAMP_OUTER, index, &light.parameters[ANGLE], 1, .factor = HALF_DEGREE}};
    return resample_write_all(session, tracks, ARRAY_COUNT(tracks), range);
}

void collada_write_camera_and_lamp(struct session *session, struct scene_node *node) {
    const struct xml_element *camera = carried(session, node, "instance_camera", "camera"),
                             *light = carried(session, node, "instance_light", "light");
    if (camera)
        write_camera(session, node, camera);
    if (light)
        write_lamp(session, node, light);
}
