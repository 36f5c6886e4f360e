#include "render/integrators/two_pass/fine/strands.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/scene/deformation.h"
#include "geometry/scene/plan.h"
#include "geometry/scene/sweep.h"
#include "render/integrators/two_pass/fine/tolerances.h"

/* Where parts may be seen from, and which of them to take. */
struct finder {
    struct strands *strands;
    struct strand_tree *trees;
    bool is_moving;
    vec3 lower, upper;  /* of the camera's places */
    float detour;       /* that a ray may take by way of a mirror */
    float gain;         /* the most exposure */
    float fine_radians; /* halved until the strands are few enough */
    float fine_width;   /* the same for a parallel view, at any distance */
};

static size_t known_count(const struct scene *scene) {
    return (size_t)scene->shot.mesh_count + scene->instance_count;
}

static struct known_parts *known_for(const struct strands *strands, uint32_t instance_index) {
    const struct instance *instance = &strands->scene->instances[instance_index];
    return &strands->known[instance->deformation ? strands->scene->shot.mesh_count + instance_index
                                                 : instance->mesh_index];
}

const struct mesh_parts *strands_parts(const struct strands *strands, uint32_t instance_index) {
    return &known_for(strands, instance_index)->parts;
}

static bool find_parts(struct strands *strands) {
    const struct scene *scene = strands->scene;
    bool has_memory = true;
    if (!strands->known) {
        strands->known = array_create(known_count(scene), sizeof *strands->known);
        if (!strands->known)
            return false;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_memory)
        for (uint32_t index = 0; index < scene->shot.mesh_count; index++)
            has_memory = mesh_parts_find(&strands->known[index].parts, scene->shot.meshes[index]) &&
                         has_memory;
    }
    for (uint32_t index = 0; index < scene->instance_count && has_memory; index++) {
        const struct instance *instance = &scene->instances[index];
        struct known_parts *known = known_for(strands, index);
        if (!instance->deformation || known->rest_version == instance->deformation->rest_version)
            continue;
        known->rest_version = instance->deformation->rest_version;
        has_memory = mesh_parts_find(&known->parts, instance_rest_mesh(instance));
    }
    return has_memory;
}

static void enclose_point(vec3 point, vec3 *lower, vec3 *upper) {
    *lower = vec3_min(*lower, point);
    *upper = vec3_max(*upper, point);
}

static void enclose_box(const struct mesh_part *part, const struct affine *map, vec3 *lower,
                        vec3 *upper) {
    for (int corner = 0; corner < 8; corner++)
        enclose_point(affine_point(map, vec3_corner(part->lower, part->upper, corner)), lower,
                      upper);
}

void strands_enclose(const struct strands *strands, uint32_t instance_index,
                     const struct mesh_part *part, float time, vec3 *lower, vec3 *upper) {
    const struct instance *instance = &strands->scene->instances[instance_index];
    if (!instance->is_reshaped) {
        struct affine map = sweep_map(instance, time);
        enclose_box(part, &map, lower, upper);
        return;
    }
    for (uint32_t index = part->first; index < part->first + part->count; index++) {
        vec3 corners[3];
        sweep_triangle_corners(instance, strands_parts(strands, instance_index)->triangles[index],
                               time, corners);
        for (int corner = 0; corner < 3; corner++)
            enclose_point(corners[corner], lower, upper);
    }
}

/* Along the middle of its longest edge and its height. */
static struct strand strand_of_triangle(const struct instance *instance, uint32_t triangle) {
    vec3 corners[3], lengths;
    instance_triangle_corners(instance, triangle, corners);
    for (int corner = 0; corner < 3; corner++)
        lengths.axis[corner] = vec3_distance(corners[corner], corners[(corner + 1) % 3]);
    int first = vec3_largest_axis(lengths);
    vec3 from = corners[first], to = corners[(first + 1) % 3],
         along = vec3_normalize(vec3_subtract(to, from)),
         apex = vec3_subtract(corners[(first + 2) % 3], from),
         half_height = vec3_scale(vec3_add_scaled(apex, along, -vec3_dot(apex, along)), 0.5f);
    return (struct strand){.from = vec3_add(from, half_height),
                           .to = vec3_add(to, half_height),
                           .radius = vec3_length(half_height)};
}

/* What is true of a still instance must be true of it in every frame. */
static enum strand_kind kind_of(const struct scene *scene, const struct instance *instance,
                                uint32_t triangle) {
    const struct bsdf *bsdf = instance_bsdf(instance, triangle);
    return !bsdf->is_unlit &&
                   (vec3_largest(bsdf->emission) > 0 ||
                    shot_object(&scene->shot, instance->object_index).changes & CHANGE_LIGHT)
               ? STRAND_LAMP
               : STRAND_DULL;
}

static float farthest(const struct finder *finder, vec3 lower, vec3 upper) {
    return vec3_length(
        vec3_max(vec3_subtract(upper, finder->lower), vec3_subtract(finder->upper, lower)));
}

/* Any mirror may be curved, and the brighter a lamp, the smaller the glint of it that shows. */
static float widening_for(const struct finder *finder, const struct instance *instance,
                          uint32_t triangle) {
    if (finder->detour <= 0)
        return 1;
    if (shot_object(&finder->strands->scene->shot, instance->object_index).changes & CHANGE_LIGHT)
        return MOST_WIDENING;
    return float_clamp(finder->gain * vec3_largest(instance_bsdf(instance, triangle)->emission) /
                           GLINTING_RADIANCE,
                       1, MOST_WIDENING);
}

/* The width under which a thing within these bounds is fine. */
static float fine_width_in(const struct finder *finder, vec3 lower, vec3 upper) {
    return float_max(finder->fine_radians * (farthest(finder, lower, upper) + finder->detour),
                     finder->fine_width);
}

static bool add_part(const struct finder *finder, uint32_t instance_index,
                     const struct mesh_part *part) {
    const struct scene *scene = finder->strands->scene;
    const struct instance *instance = &scene->instances[instance_index];
    const uint32_t *triangles =
        &strands_parts(finder->strands, instance_index)->triangles[part->first];
    enum strand_kind kind = kind_of(scene, instance, triangles[0]);
    float widening = kind == STRAND_LAMP ? widening_for(finder, instance, triangles[0]) : 1;
    float width = mesh_part_width(part, &instance->to_scene);
    if (!(width > 0 &&
          width < LAMP_RATIO * widening * fine_width_in(finder, instance->lower, instance->upper)))
        return true;
    vec3 lower = vec3_all(INFINITY), upper = vec3_all(-INFINITY);
    if (instance->is_reshaped)
        strands_enclose(finder->strands, instance_index, part, 0.5f, &lower, &upper);
    else
        enclose_box(part, &instance->to_scene, &lower, &upper);
    bool is_speck = vec3_distance(lower, upper) <= SPECK_LENGTH * width;
    float fineness = width / (kind == STRAND_LAMP ? LAMP_RATIO : is_speck ? SPECK_RATIO : 1.0f);
    struct strand_tree *tree = &finder->trees[kind];
    if (fineness >= widening * fine_width_in(finder, lower, upper))
        return true;
    uint32_t count = is_speck ? 1 : part->count;
    if (!ARRAY_RESERVE(tree->strands, tree->capacity, tree->count + count))
        return false;
    vec3 center = vec3_blend(lower, upper, 0.5f);
    for (uint32_t index = 0; index < count; index++) {
        struct strand strand = is_speck ? (struct strand){.from = center,
                                                          .to = center,
                                                          .radius = vec3_distance(lower, center)}
                                        : strand_of_triangle(instance, triangles[index]);
        strand.fineness = fineness;
        strand.carrier = instance->sweep && scene->is_swept ? instance : NULL;
        tree->strands[tree->count++] = strand;
    }
    return true;
}

static bool has_too_many(const struct finder *finder) {
    return finder->trees[STRAND_DULL].count + finder->trees[STRAND_LAMP].count > MOST_STRANDS;
}

static bool find_strands(struct finder *finder) {
    const struct scene *scene = finder->strands->scene;
    bool has_memory = true;
    do {
        finder->trees[STRAND_DULL].count = finder->trees[STRAND_LAMP].count = 0;
        for (uint32_t index = 0; index < scene->instance_count; index++) {
            const struct mesh_parts *parts = strands_parts(finder->strands, index);
            bool is_taken = scene->instances[index].is_visible &&
                            scene->instances[index].is_moving == finder->is_moving;
            for (uint32_t part = 0;
                 is_taken && has_memory && part < parts->count && !has_too_many(finder); part++)
                has_memory = add_part(finder, index, &parts->items[part]);
        }
        finder->fine_radians /= 2;
        finder->fine_width /= 2;
    } while (has_memory && has_too_many(finder));
    return has_memory && strand_tree_build(&finder->trees[STRAND_DULL]) &&
           strand_tree_build(&finder->trees[STRAND_LAMP]);
}

static void add_camera(struct finder *finder, struct view camera, uint32_t height) {
    float *fine = camera.is_parallel ? &finder->fine_width : &finder->fine_radians;
    enclose_point(camera.map.translation, &finder->lower, &finder->upper);
    *fine = float_max(*fine, FINE_PIXELS * 2 * vec3_length(camera.map.column[1]) / (float)height);
}

/* There and back, to the farthest mirror that is known to be there. */
static float detour_for(const struct finder *finder) {
    const struct scene *scene = finder->strands->scene;
    float distance = 0;
    for (const struct instance *instance = scene->instances;
         instance < scene->instances + scene->instance_count; instance++) {
        bool is_known = instance->is_visible && (finder->is_moving || !instance->is_moving);
        for (uint32_t index = 0; is_known && index < instance->mesh->material_count; index++)
            if (instance->bsdfs[index].is_sharp)
                distance = float_max(distance, farthest(finder, instance->lower, instance->upper));
    }
    return 2 * distance;
}

static bool find_for(struct strands *strands, bool is_moving, uint32_t height) {
    const struct scene *scene = strands->scene;
    struct finder finder = {strands, is_moving ? strands->moving : strands->still, is_moving,
                            vec3_all(INFINITY), .upper = vec3_all(-INFINITY)};
    if (is_moving)
        add_camera(&finder, scene_camera(scene, scene->timing.time), height);
    for (uint32_t index = 0; !is_moving && index < plan_key_count(scene); index++)
        add_camera(&finder, plan_camera(scene, index), height);
    finder.gain = (is_moving ? scene->viewing : plan_viewing(scene)).most_gain;
    finder.detour = detour_for(&finder);
    return find_strands(&finder);
}

bool strands_update(struct strands *strands, uint32_t height) {
    if (!find_parts(strands) || (strands->height != height && !find_for(strands, false, height)))
        return false;
    strands->height = height;
    return !strands->scene->moving_count || find_for(strands, true, height);
}

void strands_clear(struct strands *strands) {
    for (enum strand_kind kind = 0; kind < STRAND_KIND_COUNT; kind++) {
        strand_tree_clear(&strands->still[kind]);
        strand_tree_clear(&strands->moving[kind]);
    }
    for (size_t index = 0; strands->known && index < known_count(strands->scene); index++)
        mesh_parts_clear(&strands->known[index].parts);
    free(strands->known);
}

unsigned strands_search(const struct strands *strands, enum strand_kind kind, struct cones *cones,
                        unsigned lanes) {
    unsigned found = strand_tree_search(&strands->still[kind], cones, lanes);
    return found | strand_tree_search(&strands->moving[kind], cones, lanes & ~found);
}
