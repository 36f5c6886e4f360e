/* The usual values of properties are those of the FBX SDK. */
#include "geometry/import/assimp/fixtures.h"

#include "geometry/base/array.h"
#include "geometry/import/fbx/steps.h"

#define MILLIMETRES_PER_INCH 25.4
#define HALF_DEGREE (PI / 360)
/* The width of a parallel view, for each unit of its zoom. Blender writes the width itself. */
#define WIDTH_PER_ZOOM 30.0

enum aperture { APERTURE_BOTH, APERTURE_HORIZONTAL, APERTURE_VERTICAL, APERTURE_FOCAL_LENGTH };
enum { ASPECT_OF_WINDOW = 0, PROJECTS_IN_PARALLEL = 1 };
enum { LIGHT_SUN = 1, LIGHT_SPOT = 2, LIGHT_AREA = 3 };

/* How one property gives the view. */
struct optics {
    const struct session *session;
    double unit; /* of a parallel view's size, in the whole */
    struct parameter parameter;
    bool is_parallel;
    double aperture, aspect, film_width;
};

static struct optics read_optics(const struct session *session, const struct scene_node *node,
                                 const struct fbx_object *camera) {
    double film_width = fbx_number(camera, "FilmWidth", 0, 0.816);
    struct optics optics = {
        .session = session,
        .unit = fixture_length(node, 1) * (session_is_from_blender(session) ? 1 : WIDTH_PER_ZOOM),
        .is_parallel = fbx_number(camera, "CameraProjectionType", 0, 0) == PROJECTS_IN_PARALLEL,
        .aperture = fbx_number(camera, "ApertureMode", 0, APERTURE_VERTICAL),
        .aspect = fbx_number(camera, "AspectRatioMode", 0, ASPECT_OF_WINDOW) == ASPECT_OF_WINDOW
                      ? film_width / fbx_number(camera, "FilmHeight", 0, 0.612)
                      : fbx_number(camera, "AspectWidth", 0, 320) /
                            fbx_number(camera, "AspectHeight", 0, 200),
        .film_width = film_width * MILLIMETRES_PER_INCH};
    optics.parameter =
        optics.is_parallel                         ? fbx_parameter(camera, "OrthoZoom", 0, 1)
        : optics.aperture == APERTURE_FOCAL_LENGTH ? fbx_parameter(camera, "FocalLength", 0, 34.89)
        : optics.aperture == APERTURE_BOTH         ? fbx_parameter(camera, "FieldOfViewY", 0, 40)
                                           : fbx_parameter(camera, "FieldOfView", 0, 25.115);
    return optics;
}

/* The vertical angle, or the height of a parallel view. */
static void evaluate_view(const void *context, const double *value, double *result) {
    const struct optics *optics = context;
    const struct session *session = optics->session;
    if (optics->is_parallel)
        *result = fixture_height(session, *value * optics->unit, optics->aspect);
    else if (optics->aperture == APERTURE_FOCAL_LENGTH)
        *result =
            2 * atan(fixture_height(session, optics->film_width / 2 / *value, optics->aspect));
    else if (optics->aperture == APERTURE_HORIZONTAL)
        *result = 2 * atan(fixture_height(session, tan(*value * HALF_DEGREE), optics->aspect));
    else
        *result = *value * PI / 180;
}

/* It looks along +X. */
static void write_camera(struct session *session, struct scene_node *node,
                         const struct fbx_object *given) {
    struct optics optics = read_optics(session, node, given);
    struct asset_camera camera = {.projection = optics.is_parallel ? PROJECTION_ORTHOGRAPHIC
                                                                   : PROJECTION_PERSPECTIVE,
                                  .to_node = {{{0, 0, -1, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}}},
                                  .aspect = optics.aspect};
    evaluate_view(&optics, &optics.parameter.rest,
                  optics.is_parallel ? &camera.height : &camera.lens_radians);
    fixture_write_camera(session, node, camera);
    if (fbx_number(given, "FilmOffsetX", 0, 0) != 0 || fbx_number(given, "FilmOffsetY", 0, 0) != 0)
        session_tell(session, MESSAGE_WARNING, LENS_SHIFT_LEFT_OUT, node->name);
}

bool fbx_animate_camera(struct session *session, const struct scene_node *node,
                        struct time_range range) {
    if (node->record.camera_index == ASSET_NONE)
        return true;
    struct optics optics =
        read_optics(session, node, fbx_source(node->source, "NodeAttribute", "Camera"));
    struct curve_track track = {optics.is_parallel ? TARGET_VIEW_HEIGHT : TARGET_LENS,
                                node->record.camera_index,
                                &optics.parameter,
                                1,
                                evaluate_view,
                                &optics,
                                .is_bent = true};
    return resample_write(session, &track, range);
}

/* It shines along -Y. An area is a unit square, which its node scales. Its intensity here is that
 * of a strength of 1. */
static struct asset_lamp read_unit_lamp(struct session *session, const struct scene_node *node,
                                        const struct fbx_object *light) {
    double type = fbx_number(light, "LightType", 0, 0),
           decay = fbx_number(light, "DecayType", 0, 0);
    struct asset_lamp lamp = {.kind = type == LIGHT_SUN    ? ASSET_LAMP_SUN
                                      : type == LIGHT_SPOT ? ASSET_LAMP_SPOT
                                      : type == LIGHT_AREA ? ASSET_LAMP_AREA
                                                           : ASSET_LAMP_POINT,
                              .to_node = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}},
                              .size = {1, 1}};
    int power = decay >= 1 && decay <= 3 ? (int)decay : 0;
    double start = fbx_number(light, "DecayStart", 0, 0);
    struct falloff falloff = {0};
    falloff.terms[power] = pow(start > 0 ? start : 1, -power);
    lamp.intensity = FBX_PERCENT * fixture_lamp_unit(session, node, &lamp, falloff);
    return lamp;
}

enum { RED, INTENSITY = 3, INNER, OUTER, LAMP_PARAMETER_COUNT };

static void read_lamp_parameters(const struct fbx_object *light,
                                 struct parameter parameters[LAMP_PARAMETER_COUNT]) {
    for (size_t channel = 0; channel < 3; channel++)
        parameters[RED + channel] = fbx_parameter(light, "Color", channel, 1);
    parameters[INTENSITY] = fbx_parameter(light, "Intensity", 0, 100);
    parameters[INNER] = fbx_parameter(light, "InnerAngle", 0, 0);
    parameters[OUTER] = fbx_parameter(light, "OuterAngle", 0, 45);
}

static void write_lamp(struct session *session, struct scene_node *node,
                       const struct fbx_object *light) {
    struct asset_lamp lamp = read_unit_lamp(session, node, light);
    struct parameter parameters[LAMP_PARAMETER_COUNT];
    read_lamp_parameters(light, parameters);
    for (size_t channel = 0; channel < 3; channel++)
        lamp.color.axis[channel] = (float)parameters[RED + channel].rest;
    lamp.intensity *= parameters[INTENSITY].rest;
    lamp.inner_radians = parameters[INNER].rest * HALF_DEGREE;
    lamp.outer_radians = parameters[OUTER].rest * HALF_DEGREE;
    fixture_write_lamp(session, node, lamp);
}

bool fbx_animate_lamp(struct session *session, const struct scene_node *node,
                      struct time_range range) {
    uint32_t index = node->record.lamp_index;
    if (index == ASSET_NONE)
        return true;
    const struct fbx_object *light = fbx_source(node->source, "NodeAttribute", "Light");
    struct parameter parameters[LAMP_PARAMETER_COUNT];
    read_lamp_parameters(light, parameters);
    const struct curve_track tracks[] = {
        {TARGET_LAMP_COLOR, index, &parameters[RED], 3, .factor = 1},
        {TARGET_LAMP_INTENSITY, index, &parameters[INTENSITY], 1,
         .factor = read_unit_lamp(session, node, light).intensity},
        {TARGET_LAMP_INNER, index, &parameters[INNER], 1, .factor = HALF_DEGREE},
        {TARGET_LAMP_OUTER, index, &parameters[OUTER], 1, .factor = HALF_DEGREE}};
    return resample_write_all(session, tracks, ARRAY_COUNT(tracks), range);
}

void fbx_write_camera_and_lamp(struct session *session, struct scene_node *node) {
    const struct fbx_object *model = node->given ? node->source : NULL;
    const struct fbx_object *camera = fbx_source(model, "NodeAttribute", "Camera"),
                            *light = fbx_source(model, "NodeAttribute", "Light");
    if (camera)
        write_camera(session, node, camera);
    if (light && fbx_number(light, "CastLightOnObject", 0, 1) != 0)
        write_lamp(session, node, light);
}
