#include "geometry/scene/body.h"

/* Beyond these a squared area leaves the range of a float. */
#define SMALLEST_RADIUS 1e-9f
#define LARGEST_SCALE 1e12f

static struct affine affine_from_transform(const struct transform *transform) {
    struct affine map;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            map.column[column].axis[row] = (float)transform->row[row][column];
        map.translation.axis[row] = (float)transform->row[row][3];
    }
    return map;
}

/* `size 2 2 0` is a fair way to write a flat thing, but rays need an inverse. */
static void thicken(struct transform *transform) {
    struct affine map = affine_from_transform(transform);
    for (int axis = 0; axis < 3; axis++) {
        vec3 normal = vec3_cross(map.column[(axis + 1) % 3], map.column[(axis + 2) % 3]);
        float thickness = 1e-6f * sqrtf(vec3_length(normal));
        if (vec3_length(map.column[axis]) >= thickness)
            continue;
        for (int row = 0; row < 3; row++)
            transform->row[row][axis] = vec3_normalize(normal).axis[row] * thickness;
    }
}

static void update_bounds(struct body *body) {
    const struct mesh *mesh = body->mesh;
    vec3 half = vec3_scale(vec3_subtract(mesh->upper, mesh->lower), 0.5f), reach = vec3_all(0);
    body->center = affine_point(&body->to_scene, vec3_add(mesh->lower, half));
    for (int axis = 0; axis < 3; axis++)
        reach = vec3_add_scaled(reach, vec3_abs(body->to_scene.column[axis]), half.axis[axis]);
    body->lower = vec3_subtract(body->center, reach);
    body->upper = vec3_add(body->center, reach);
    body->radius = 0;
    for (int corner = 0; corner < 4; corner++) {
        vec3 arm = vec3_make(corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y, half.z);
        body->radius = float_max(body->radius, vec3_length(affine_direction(&body->to_scene, arm)));
    }
}

static bool is_in_range(const struct affine *map) {
    vec3 sum = vec3_all(0);
    for (int axis = 0; axis < 3; axis++)
        sum = vec3_add(sum, vec3_abs(map->column[axis]));
    return vec3_mean(sum) < LARGEST_SCALE;
}

void body_place(struct body *body, const struct object_pose *pose, const double origin[3]) {
    struct transform to_scene = pose->to_world, to_local = transform_identity();
    double translation[3];
    transform_point(&pose->to_world, body->mesh->origin, translation);
    for (int axis = 0; axis < 3; axis++)
        to_scene.row[axis][3] = translation[axis] - origin[axis];
    thicken(&to_scene);
    bool has_inverse = transform_invert(&to_scene, &to_local);
    body->is_mirrored = transform_determinant(&to_scene) < 0;
    body->to_scene = affine_from_transform(&to_scene);
    body->to_local = affine_from_transform(&to_local);
    body->rigid = affine_without_scale(&body->to_scene);
    update_bounds(body);
    body->is_visible = pose->visible && has_inverse && body->radius > SMALLEST_RADIUS &&
                       is_in_range(&body->to_local);
}

static bool same_layers(const struct layers *first, const struct layers *second) {
    bool same = first->count == second->count;
    for (uint32_t index = 0; same && index < first->count; index++) {
        const struct layer *one = &first->items[index], *other = &second->items[index];
        same = one->tile[0] == other->tile[0] && one->tile[1] == other->tile[1] &&
               one->at[0] == other->at[0] && one->at[1] == other->at[1] &&
               one->angle_degrees == other->angle_degrees && one->mix == other->mix;
    }
    return same;
}

/* A box no thicker than a fiftieth of its width shifts what is seen through it by less than that.
 */
static bool is_thin_slab(const struct body *body) {
    const struct mesh *mesh = body->mesh;
    vec3 extent = vec3_subtract(mesh->upper, mesh->lower);
    for (int axis = 0; axis < 3; axis++)
        extent.axis[axis] *= vec3_length(body->to_scene.column[axis]);
    int thinnest = vec3_largest_axis(vec3_negate(extent));
    float width = float_min(extent.axis[(thinnest + 1) % 3], extent.axis[(thinnest + 2) % 3]);
    return mesh->triangle_count == 12 && extent.axis[thinnest] > 0 &&
           50 * extent.axis[thinnest] <= width;
}

static unsigned set_look(struct body *body, uint32_t index, const struct look *look,
                         bool has_new_layers) {
    struct finish *finish = &body->finishes[index], before = *finish;
    struct material *material = &body->materials[index];
    vec3 color = material->color;
    *material = look_apply(look, body->mesh->materials[index]);
    struct paint paint = body_paint(body, finish);
    bool shows_vertex_colors =
        body->mesh->colors && (material->is_unlit || material->glass_index > 0);
    *finish = finish_from_material(
        material, paint_variations(&paint) | (shows_vertex_colors ? VARIES_COLOR : 0u),
        is_thin_slab(body));
    finish->plain = finish;
    finish->beam = body->beam.is_shaped ? &body->beam : NULL;
    finish->only_shows |= body->beam.limit <= 0;
    bool is_repainted =
        finish->variations && (has_new_layers || !vec3_equal(color, material->color));
    return (!finish_same_optics(finish, &before) || (is_repainted && finish->is_specular)
                ? CHANGE_OPTICS
                : 0u) |
           (!finish_same_colors(finish, &before) || is_repainted ? CHANGE_COLOR : 0u);
}

unsigned body_set_pose(struct body *body, const struct object_pose *pose, const double origin[3]) {
    struct body before = *body;

    body_place(body, pose, origin);
    body->layers = pose->layers;
    body->beam = beam_from_pose(pose);
    unsigned changes = 0;
    if (body->is_visible != before.is_visible ||
        (body->is_visible && !affine_equal(&body->to_scene, &before.to_scene)))
        changes |= CHANGE_PLACEMENT;
    unsigned look_changes = beam_equal(&body->beam, &before.beam) ? 0 : CHANGE_LIGHT;
    for (uint32_t index = 0; index < body->mesh->material_count; index++)
        look_changes |=
            set_look(body, index, &pose->look, !same_layers(&body->layers, &before.layers));
    return body->is_visible ? changes | look_changes : changes;
}
