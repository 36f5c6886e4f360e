#include "radiosity/patches/feelers.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/lights/direct.h"
#include "radiosity/patches/outlooks.h"

struct survey {
    const struct patch_set *set;
    const struct scene *scene;
    struct lamps lamps;
    float *lights; /* by patch: a rough irradiance from lamps, or INFINITY out of doors */
};

static bool passes_light(const struct bsdf *bsdf) {
    return bsdf && (bsdf->lets_through || bsdf->glass > 0 || bsdf->translucent > 0);
}

/* Gives the patch on which each ends, or NO_INSTANCE. */
static void follow_packet(const struct survey *survey, const struct patch *patch, uint32_t seed,
                          struct feeler feelers[PACKET_SIZE], uint32_t ends[PACKET_SIZE]) {
    const struct scene *scene = survey->scene;
    struct packet packet;
    outlook_aim(patch, scene, seed, &packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        feelers[lane] = (struct feeler){.origin = packet_origin(&packet, lane),
                                        packet_direction(&packet, lane)};
    packet_set_unseen(&packet, HIDDEN_FROM_SHADOW);
    for (int layer = 0; layer < FEELER_MOST_LAYERS && packet_active_lanes(&packet); layer++) {
        rays_intersect_still(scene, &packet);
        for (unsigned rest = packet_active_lanes(&packet); rest; rest &= rest - 1) {
            int lane = __builtin_ctz(rest);
            feelers[lane].length += packet.distance[lane];
            ends[lane] = packet.instance[lane] == NO_INSTANCE
                             ? NO_INSTANCE
                             : patch_set_find_hit(survey->set, scene, &packet, lane);
            if (!passes_light(rays_hit_bsdf(scene, &packet, lane))) {
                packet.distance[lane] = -1;
                continue;
            }
            struct surface surface = rays_surface(scene, &packet, lane);
            packet_set_ray(&packet, lane, surface_ray_origin(&surface, feelers[lane].direction),
                           feelers[lane].direction, RAY_FOREVER);
        }
    }
}

static bool is_open_to_view(const struct patch *patch, const struct scene *scene) {
    const struct instance *instance = &scene->instances[patch->instance_index];
    return instance->is_visible && !instance->is_moving && patch->outlook != OUTLOOK_SEALED &&
           !patch->is_coarse && !patch->is_small;
}

static float light_of(const struct survey *survey, uint32_t patch_index) {
    const struct patch *patch = &survey->set->patches[patch_index];
    if (!is_open_to_view(patch, survey->scene))
        return 0;
    struct feeler feelers[PACKET_SIZE];
    uint32_t ends[PACKET_SIZE];
    follow_packet(survey, patch, 1u << 31, feelers, ends);
    int sky_count = 0;
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        sky_count += ends[lane] == NO_INSTANCE;
    if (sky_count > INDOOR_MOST_SKY_RAYS)
        return INFINITY;
    struct direct_query query = {.position = feelers->origin,
                                 .normal = patch_surface(patch, survey->scene, 0).normal,
                                 .origins = &feelers->origin,
                                 .origin_count = 1,
                                 .settings = {.probe_ray_count = CONTRAST_PROBE_COUNT,
                                              .most_lamp_count = CONTRAST_LAMP_COUNT}};
    uint64_t ray_count = 0;
    return vec3_mean(direct_light(survey->scene, &survey->lamps, &query, &ray_count).value);
}

static void cast_bundle(const struct survey *survey, uint32_t patch_index, uint32_t seed,
                        struct feeler_bundle *bundle) {
    const struct patch *patch = &survey->set->patches[patch_index];
    uint32_t ends[FEELERS_PER_BUNDLE];
    for (uint32_t first = 0; first < FEELERS_PER_BUNDLE; first += PACKET_SIZE)
        follow_packet(survey, patch, hash_combine(seed, first), &bundle->feelers[first],
                      &ends[first]);
    float lights[FEELERS_PER_BUNDLE],
        root = 0; /* a mean of roots is not ruled by the bright ones */
    for (int index = 0; index < FEELERS_PER_BUNDLE; index++) {
        lights[index] = ends[index] == NO_INSTANCE ? INFINITY : survey->lights[ends[index]];
        root += lights[index] < INFINITY ? sqrtf(lights[index]) / FEELERS_PER_BUNDLE : 0;
    }
    for (int index = 0; index < FEELERS_PER_BUNDLE; index++) {
        bundle->feelers[index].is_bright = lights[index] > FEELER_BRIGHT_RATIO * root * root;
        bundle->bright_count += bundle->feelers[index].is_bright;
    }
    struct surface surface = patch_surface(patch, survey->scene, 0);
    bundle->plane = (struct plane){surface.normal, vec3_dot(surface.normal, surface.position)};
    bundle->area = patch->area;
}

/* `indoors` has room for every patch. */
static struct feeler_bundle *cast_bundles(const struct survey *survey, uint32_t *indoors,
                                          size_t *count) {
    const struct patch_set *set = survey->set;
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t index = 0; index < set->count; index++)
        survey->lights[index] = light_of(survey, index);
    size_t indoor_count = 0;
    for (uint32_t index = 0; index < set->count; index++)
        if (is_open_to_view(&set->patches[index], survey->scene) &&
            survey->lights[index] < INFINITY && set->patches[index].outlook == OUTLOOK_FULL)
            indoors[indoor_count++] = index;
    size_t wanted = FEELER_BUNDLES_PER_PATCH * indoor_count;
    *count = wanted < MOST_FEELER_BUNDLES ? wanted : MOST_FEELER_BUNDLES;
    struct feeler_bundle *bundles = array_create(*count, sizeof *bundles);
#pragma omp parallel for schedule(dynamic, 16)
    for (size_t index = 0; index < (bundles ? *count : 0); index++)
        cast_bundle(survey, indoors[index * indoor_count / *count], (uint32_t)index,
                    &bundles[index]);
    return bundles;
}

struct feeler_bundle *feelers_cast(const struct patch_set *set, const struct scene *scene,
                                   size_t *count) {
    struct survey survey = {set, scene, .lights = array_create(set->count, sizeof(float))};
    uint32_t *indoors = array_create(set->count, sizeof *indoors);
    struct feeler_bundle *bundles =
        survey.lights && indoors && lamps_build(&survey.lamps, scene, set->area)
            ? cast_bundles(&survey, indoors, count)
            : NULL;
    lamps_clear(&survey.lamps);
    free(survey.lights);
    free(indoors);
    return bundles;
}
