#include "geometry/scene/instance.h"

#include <stdlib.h>

#include "geometry/base/array.h"

/* Beyond these a squared area leaves the range of a float. */
#define SMALLEST_RADIUS 1e-9f
#define LARGEST_SCALE 1e12f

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

static void update_bounds(struct instance *instance) {
    const struct mesh *mesh = instance->mesh;
    vec3 half = vec3_scale(vec3_subtract(mesh->upper, mesh->lower), 0.5f), reach = vec3_all(0);
    instance->center = affine_point(&instance->to_scene, vec3_add(mesh->lower, half));
    for (int axis = 0; axis < 3; axis++)
        reach = vec3_add_scaled(reach, vec3_abs(instance->to_scene.column[axis]), half.axis[axis]);
    instance->lower = vec3_subtract(instance->center, reach);
    instance->upper = vec3_add(instance->center, reach);
    instance->radius = 0;
    for (int corner = 0; corner < 4; corner++) {
        vec3 arm = vec3_make(corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y, half.z);
        instance->radius =
            float_max(instance->radius, vec3_length(affine_direction(&instance->to_scene, arm)));
    }
}

static bool is_in_range(const struct affine *map) {
    vec3 sum = vec3_all(0);
    for (int axis = 0; axis < 3; axis++)
        sum = vec3_add(sum, vec3_abs(map->column[axis]));
    return vec3_mean(sum) < LARGEST_SCALE;
}

bool instance_allocate_materials(struct instance *instance) {
    free(instance->bsdfs);
    free(instance->materials);
    instance->bsdfs = array_create(instance->mesh->material_count, sizeof *instance->bsdfs);
    instance->materials = array_create(instance->mesh->material_count, sizeof *instance->materials);
    return instance->bsdfs && instance->materials;
}

void instance_place(struct instance *instance, const struct object_pose *pose,
                    const double origin[3]) {
    struct transform to_scene = pose->to_world, to_local = transform_identity();
    double translation[3];
    transform_point(&pose->to_world, instance->mesh->origin, translation);
    for (int axis = 0; axis < 3; axis++)
        to_scene.row[axis][3] = translation[axis] - origin[axis];
    thicken(&to_scene);
    bool has_inverse = transform_invert(&to_scene, &to_local);
    instance->is_mirrored = transform_determinant(&to_scene) < 0;
    instance->to_scene = affine_from_transform(&to_scene);
    instance->to_local = affine_from_transform(&to_local);
    instance->rigid = affine_without_scale(&instance->to_scene);
    update_bounds(instance);
    instance->is_visible = pose->visible && !instance->is_empty && has_inverse &&
                           instance->radius > SMALLEST_RADIUS && is_in_range(&instance->to_local);
}

static bool same_layers(const struct layers *first, const struct layers *second) {
    bool same = first->count == second->count;
    for (uint32_t index = 0; same && index < first->count; index++) {
        const struct layer *one = &first->items[index], *other = &second->items[index];
        same = one->tile[0] == other->tile[0] && one->tile[1] == other->tile[1] &&
               one->at[0] == other->at[0] && one->at[1] == other->at[1] &&
               one->angle_degrees == other->angle_degrees && one->mix == other->mix &&
               vec3_equal(one->colors[0], other->colors[0]) &&
               vec3_equal(one->colors[1], other->colors[1]);
    }
    return same;
}

/* A box no thicker than a fiftieth of its width shifts what is seen through it by less than that.
 */
static bool is_thin_slab(const struct instance *instance) {
    const struct mesh *mesh = instance_rest_mesh(instance);
    vec3 extent = vec3_subtract(mesh->upper, mesh->lower);
    for (int axis = 0; axis < 3; axis++)
        extent.axis[axis] *= vec3_length(instance->to_scene.column[axis]);
    int thinnest = vec3_largest_axis(vec3_negate(extent));
    float width = float_min(extent.axis[(thinnest + 1) % 3], extent.axis[(thinnest + 2) % 3]);
    return mesh->triangle_count == 12 && extent.axis[thinnest] > 0 &&
           50 * extent.axis[thinnest] <= width;
}

static unsigned set_look(struct instance *instance, uint32_t index, const struct look *look,
                         bool has_new_layers) {
    struct bsdf *bsdf = &instance->bsdfs[index], before = *bsdf;
    struct material *material = &instance->materials[index];
    vec3 color = material->color, tint = material->tint;
    *material = look_apply(look, instance->mesh->materials[index]);
    struct texturing texturing = instance_texturing(instance, bsdf);
    bool shows_vertex_colors =
        instance->mesh->colors &&
        (material->is_unlit || material->transmission > 0 || material->metal > 0);
    struct material mean = texturing_mean(&texturing);
    *bsdf = bsdf_from_material(
        &mean, texturing_variations(&texturing) | (shows_vertex_colors ? VARIES_COLOR : 0u),
        is_thin_slab(instance) && vec3_largest(material->absorption) <= 0);
    bsdf->plain = bsdf;
    bsdf->body = before.body;
    bsdf->may_hold_lamps = before.may_hold_lamps;
    bsdf->is_changing = instance->is_changing;
    bsdf_immerse(bsdf, before.immersion);
    bsdf->beam = instance->beam.is_shaped ? &instance->beam : NULL;
    bsdf->only_shows |= instance->beam.limit <= 0;
    bool is_retextured =
        bsdf->variations && (has_new_layers || !vec3_equal(color, material->color) ||
                             !vec3_equal(tint, material->tint));
    return (!bsdf_same_optics(bsdf, &before) || (is_retextured && bsdf->is_specular) ? CHANGE_OPTICS
                                                                                     : 0u) |
           (!bsdf_same_colors(bsdf, &before) || is_retextured ? CHANGE_COLOR : 0u);
}

unsigned instance_set_pose(struct instance *instance, const struct object_pose *pose,
                           const double origin[3]) {
    struct instance before = *instance;

    instance_place(instance, pose, origin);
    instance->layers = pose->layers;
    instance->beam = beam_from_pose(pose);
    unsigned changes = 0;
    if (instance->is_visible != before.is_visible ||
        (instance->is_visible && !affine_equal(&instance->to_scene, &before.to_scene)))
        changes |= CHANGE_PLACEMENT;
    unsigned look_changes = beam_equal(&instance->beam, &before.beam) ? 0 : CHANGE_LIGHT;
    for (uint32_t index = 0; index < instance->mesh->material_count; index++)
        look_changes |=
            set_look(instance, index, &pose->look, !same_layers(&instance->layers, &before.layers));
    return instance->is_visible ? changes | look_changes : changes;
}
