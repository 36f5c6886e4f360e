#include "radiosity/patches/crowd.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/scene/plan.h"
#include "radiosity/base/tolerances.h"

/* Copies that agree in all of this are cut alike. */
struct likeness {
    int32_t facts[4];
    uint32_t instance_index;
};

static vec3 extent_of(const struct instance *instance, vec3 scale) {
    const struct mesh *mesh = instance_rest_mesh(instance);
    return vec3_multiply(vec3_subtract(mesh->upper, mesh->lower), scale);
}

/* A member is small for at least half of the time that it is there. */
static struct crowd_place watch(const struct scene *scene, const struct view *cameras,
                                const struct instance *instance) {
    struct crowd_place place = {.view_height = INFINITY};
    uint32_t present_count = 0, small_count = 0;
    for (uint32_t key = 0; key < plan_key_count(scene); key++) {
        struct instance placed =
            instance->is_moving ? plan_instance(scene, instance, key) : *instance;
        if (!placed.is_visible)
            continue;
        const struct view *camera = &cameras[key];
        float distance =
            float_max(vec3_distance(placed.center, camera->map.translation) - placed.radius, 0);
        float height =
            2 * vec3_length(camera->map.column[1]) * (camera->is_parallel ? 1 : distance);
        place.view_height = float_min(place.view_height, height);
        present_count++;
        small_count += 2 * placed.radius < CROWD_MEMBER_SHARE * height;
    }
    /* A mesh that takes the place of its own may be of any size. */
    place.is_member = present_count && 2 * small_count >= present_count &&
                      !(shot_object(&scene->shot, instance->object_index).changes & CHANGE_MESH);
    return place;
}

/* Sizes go by half octaves in the mesh's own units, so that most copies share one. */
static bool choose_size(struct crowd_place *place, const struct instance *instance, vec3 scale,
                        float wanted, struct likeness *likeness) {
    float length = vec3_largest(extent_of(instance, scale));
    if (!(wanted * CROWD_MOST_PATCHES_ALONG > length))
        return false;
    float step = roundf(2 * log2f(float_min(wanted, 2 * length) / scale.x));
    place->patch_size = scale.x * exp2f(step / 2);
    *likeness = (struct likeness){
        .facts = {(int32_t)instance->mesh_index, (int32_t)step,
                  (int32_t)roundf(CROWD_PROPORTION_STEPS * log2f(scale.y / scale.x)),
                  (int32_t)roundf(CROWD_PROPORTION_STEPS * log2f(scale.z / scale.x))}};
    return !instance->deformation;
}

static int compare_facts(const struct likeness *first, const struct likeness *second) {
    for (size_t index = 0; index < ARRAY_COUNT(first->facts); index++)
        if (first->facts[index] != second->facts[index])
            return first->facts[index] < second->facts[index] ? -1 : 1;
    return 0;
}

static int compare_likenesses(const void *left, const void *right) {
    const struct likeness *first = left, *second = right;
    int order = compare_facts(first, second);
    return order ? order : first->instance_index < second->instance_index ? -1 : 1;
}

static void find_originals(struct crowd_place *places, struct likeness *likenesses, size_t count) {
    qsort(likenesses, count, sizeof *likenesses, compare_likenesses);
    for (size_t index = 1; index < count; index++)
        if (compare_facts(&likenesses[index - 1], &likenesses[index]) == 0)
            places[likenesses[index].instance_index].original =
                places[likenesses[index - 1].instance_index].original;
}

static void list_cameras(const struct scene *scene, struct view cameras[PLAN_MOST_KEYS]) {
    for (uint32_t key = 0; key < plan_key_count(scene); key++)
        cameras[key] = plan_camera(scene, key);
}

struct crowd_triangles crowd_count_triangles(const struct scene *scene) {
    struct view cameras[PLAN_MOST_KEYS] = {0};
    list_cameras(scene, cameras);
    uint64_t count = 0, still = 0, moving = 0;
#pragma omp parallel for schedule(dynamic, 64) reduction(+ : count, still, moving)
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        const struct instance *instance = &scene->instances[index];
        if (!watch(scene, cameras, instance).is_member)
            continue;
        count++;
        still += instance->is_moving ? 0 : instance->mesh->triangle_count;
        moving += instance->is_moving ? instance->mesh->triangle_count : 0;
    }
    return count >= CROWD_LEAST_MEMBERS ? (struct crowd_triangles){still, moving}
                                        : (struct crowd_triangles){0};
}

/* Returns how many are small. */
static uint32_t watch_all(const struct scene *scene, struct crowd_place *places) {
    struct view cameras[PLAN_MOST_KEYS] = {0};
    list_cameras(scene, cameras);
    uint32_t count = 0;
#pragma omp parallel for schedule(dynamic, 64) reduction(+ : count)
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        places[index] = watch(scene, cameras, &scene->instances[index]);
        places[index].original = index;
        count += places[index].is_member;
    }
    return count;
}

struct crowd_place *crowd_find(const struct scene *scene, const vec3 *scales, uint32_t patch_count,
                               float most_size) {
    struct crowd_place *places = array_create(scene->instance_count, sizeof *places);
    struct likeness *likenesses = array_create(scene->instance_count, sizeof *likenesses);
    if (!places || !likenesses) {
        free(places);
        free(likenesses);
        return NULL;
    }
    bool is_crowd = watch_all(scene, places) >= CROWD_LEAST_MEMBERS;
    float view_share = CROWD_PATCH_SHARE / sqrtf(sqrtf((float)patch_count));
    size_t count = 0;
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        struct crowd_place *place = &places[index];
        place->is_member &= is_crowd;
        if (place->is_member &&
            choose_size(place, &scene->instances[index], scales[index],
                        float_min(view_share * place->view_height, most_size), &likenesses[count]))
            likenesses[count++].instance_index = index;
    }
    find_originals(places, likenesses, count);
    free(likenesses);
    return places;
}
