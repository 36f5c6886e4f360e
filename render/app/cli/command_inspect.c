/* patchlight inspect: the scene at one moment, as JSON. */
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/import/common/fields.h"
#include "geometry/motion/faults.h"
#include "geometry/motion/parts.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/timeline.h"
#include "geometry/scene/shape.h"
#include "render/app/cli/commands.h"
#include "render/app/cli/json_output.h"

enum { CHANNEL_COUNT = 4, ALPHA = 3 };

struct extent {
    double area;
    double bounds[6]; /* three minima, then three maxima */
    size_t triangle_count;
};

static const struct extent no_extent = {
    .bounds = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY}};

static double triangle_area(const double a[3], const double b[3], const double c[3]) {
    double u[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    double v[3] = {c[0] - a[0], c[1] - a[1], c[2] - a[2]};
    double x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2],
           z = u[0] * v[1] - u[1] * v[0];
    return sqrt(x * x + y * y + z * z) / 2;
}

/* Measures about the mesh's origin and moves there last, so that map coordinates cost no digits. */
static struct extent measure_mesh(const struct mesh *mesh, const struct transform *to_world) {
    struct transform linear = *to_world;
    for (int axis = 0; axis < 3; axis++)
        linear.row[axis][3] = 0;
    struct extent extent = no_extent;
    for (uint32_t index = 0; index < mesh->triangle_count; index++) {
        double corners[3][3];
        for (int corner = 0; corner < 3; corner++) {
            vec3 position = mesh->positions[mesh->triangles[index][corner]];
            transform_point(&linear, (double[]){position.x, position.y, position.z},
                            corners[corner]);
            for (int axis = 0; axis < 3; axis++) {
                double place = corners[corner][axis], *bounds = extent.bounds + axis;
                bounds[0] = place < bounds[0] ? place : bounds[0];
                bounds[3] = place > bounds[3] ? place : bounds[3];
            }
        }
        extent.area += triangle_area(corners[0], corners[1], corners[2]);
    }
    double origin_world[3];
    transform_point(to_world, mesh->origin, origin_world);
    for (int side = 0; side < 6; side++)
        extent.bounds[side] += origin_world[side % 3];
    return extent;
}

static struct extent measure_point(const struct transform *to_world) {
    struct extent extent = {0};
    for (int side = 0; side < 6; side++)
        extent.bounds[side] = to_world->row[side % 3][3];
    return extent;
}

/* Adds one of an object's parts, as it is posed, unless its file hides it. */
static bool measure_part(const struct movie *movie, uint32_t index, double time,
                         struct extent *whole, struct error *err) {
    const struct movie_object *object = &movie->objects[index];
    struct moment moment = timeline_moment(movie, time);
    if (object->kind != OBJECT_SURFACE ||
        (object->part && (object->part->kind != PART_SURFACE || !parts_is_shown(object, moment))))
        return true;
    struct shot shot = movie_shot(movie);
    struct shape shape = {0};
    if (!shape_set_time(&shape, &shot, index, time, err))
        return false;
    struct transform to_world = placement_of_mesh(movie, object, moment);
    struct extent extent = shape.mesh ? measure_mesh(shape.mesh, &to_world) : no_extent;
    whole->area += extent.area;
    whole->triangle_count += shape.mesh ? shape.mesh->triangle_count : 0;
    for (int side = 0; side < 6; side++)
        whole->bounds[side] = (side < 3 ? fmin : fmax)(whole->bounds[side], extent.bounds[side]);
    shape_clear(&shape);
    return true;
}

static bool measure_surface(const struct movie *movie, uint32_t index, double time,
                            struct extent *whole, struct error *err) {
    const struct movie_object *object = &movie->objects[index];
    *whole = no_extent;
    bool is_measured = measure_part(movie, index, time, whole, err);
    for (uint32_t extra = 0; is_measured && extra < object->extra_count; extra++)
        is_measured = measure_part(movie, object->first_extra + extra, time, whole, err);
    return is_measured;
}

static float material_channel(struct material material, int channel) {
    return channel == ALPHA ? material.alpha : material.color.axis[channel];
}

/* The value that a channel has all over the mesh, or NaN if it varies. */
static float uniform_channel(const struct mesh *mesh, const struct look *look, int channel) {
    if (!mesh)
        return material_channel(look_apply(look, material_default()), channel);
    float value = material_channel(look_apply(look, mesh->materials[0]), channel);
    for (uint32_t index = 0; index < mesh->material_count; index++) {
        struct material material = look_apply(look, mesh->materials[index]);
        if (material_channel(material, channel) != value ||
            (channel != ALPHA && mesh->colors && material.vertex_color_share.axis[channel] > 0))
            return NAN;
    }
    return value;
}

static bool keeps_own_color(const struct mesh *mesh, const struct look *look) {
    if (look->color[0] >= 0 || look->color[1] >= 0 || look->color[2] >= 0)
        return false;
    struct look own = *look;
    own.color[ALPHA] = -1;
    return look->color[ALPHA] < 0 || look->color[ALPHA] == uniform_channel(mesh, &own, ALPHA);
}

/* So that 0.8f prints as 0.8, not 0.800000011920929. */
static double round_to_float_digits(float value) {
    char text[32];
    (void)snprintf(text, sizeof text, "%.*g", FLT_DIG + 1, value);
    return strtod(text, NULL);
}

static json_t *describe_color(const struct mesh *mesh, const struct look *look) {
    if (keeps_own_color(mesh, look))
        return json_null();
    double color[CHANNEL_COUNT];
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        color[channel] = round_to_float_digits(uniform_channel(mesh, look, channel));
    return json_from_numbers(color, CHANNEL_COUNT);
}

static json_t *describe_fields(const struct field_names *fields) {
    json_t *names = json_array();
    for (size_t index = 0; fields && index < fields->count; index++)
        names = json_appended(names, json_from_text(fields->items[index]));
    return names;
}

/* Each name once. */
static json_t *describe_parts(const struct asset *asset) {
    json_t *names = json_array(), *seen = json_object();
    for (size_t index = 0; asset && index < asset->part_names.count; index++) {
        const char *name = asset->part_names.items[index];
        if (!json_object_get(seen, name))
            names = json_appended(names, json_from_text(name));
        (void)json_object_set_new_nocheck(seen, name, json_true());
    }
    json_decref(seen);
    return names;
}

static json_t *describe_clips(const struct asset *asset) {
    json_t *names = json_array();
    for (size_t index = 0; asset && index < asset->clip_count; index++)
        names = json_appended(names, *asset->clips[index].name
                                         ? json_from_text(asset->clips[index].name)
                                         : json_sprintf("%zu", index + 1));
    return names;
}

static json_t *describe_object(const struct movie *movie, uint32_t index, double time,
                               struct extent extent) {
    const struct movie_object *object = &movie->objects[index];
    const struct mesh *mesh =
        object->kind == OBJECT_SURFACE ? movie->meshes[object->mesh_index] : NULL;
    const struct asset *asset = object->asset;
    struct object_pose pose = movie_pose_whole_object(movie, index, time);
    extent = mesh ? extent : measure_point(&pose.to_world);
    double matrix[16] = {[15] = pose.at_infinity ? 0 : 1};
    memcpy(matrix, pose.to_world.row, sizeof pose.to_world.row);
    // clang-format off
    return json_pack("{s:o, s:b, s:o, s:o, s:I, s:o, s:o, s:o, s:o, s:o}",
        "name", json_from_text(object->name),
        "visible", pose.visible,
        "matrix", json_from_numbers(matrix, 16),
        "color", describe_color(mesh, &pose.look),
        "triangles", (json_int_t)extent.triangle_count,
        "area", json_from_number(extent.area),
        "bounds", pose.at_infinity || extent.bounds[0] > extent.bounds[3] ? json_null() : json_from_numbers(extent.bounds, 6),
        "parts", describe_parts(asset),
        "clips", describe_clips(asset),
        "fields", describe_fields(object->fields));
    // clang-format on
}

static json_t *describe_camera(struct camera_pose camera) {
    // clang-format off
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}",
        "name", json_from_text(camera.name),
        "position", json_from_numbers(camera.position, 3),
        "direction", json_from_numbers(camera.direction, 3),
        "up", json_from_numbers(camera.up, 3),
        "lens", json_from_number(camera.lens_degrees),
        "ortho", camera.view_height > 0 ? json_from_number(camera.view_height) : json_null());
    // clang-format on
}

bool command_inspect(struct job *job, struct error *err) {
    double time = 0;
    if (!job_load(job, err) || !job_moment(job, &time, err))
        return false;
    const struct movie *movie = job->movie;
    if (!faults_find(movie, &time, &job->report.messages))
        return messages_check(&job->report.messages, err);
    json_t *objects = json_array();
    for (uint32_t index = 0; index < movie->object_count && !movie->objects[index].owner; index++) {
        struct extent extent;
        if (!measure_surface(movie, index, time, &extent, err)) {
            json_decref(objects);
            return false;
        }
        if (movie->objects[index].kind != OBJECT_CAMERA)
            objects = json_appended(objects, describe_object(movie, index, time, extent));
    }
    json_t *scene = json_pack("{s:o, s:o, s:o}", "time", json_from_number(time), "camera",
                              describe_camera(movie_pose_camera(movie, time)), "objects", objects);
    return json_print(scene, stdout, "standard output", err);
}
