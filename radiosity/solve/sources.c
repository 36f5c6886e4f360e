#include "radiosity/solve/sources.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/solve/glazes.h"
#include "radiosity/solve/landings.h"
#include "radiosity/solve/own_terms.h"
#include "radiosity/solve/rooms.h"
#include "radiosity/solve/virtual_lights.h"

/* E / pi at one of a patch's points, with a translucent one's share from behind. It
 * leaves out the light that `spots` has, unless that is NULL. */
static color4 light_point(const struct sources *sources, const struct lamps *lamps,
                          uint32_t patch_index, uint32_t point, const struct spots *spots,
                          struct lamp_parts *parts, uint64_t *ray_count) {
    const struct patch *patch = &sources->patches->patches[patch_index];
    struct surface surface = patch_surface(patch, sources->scene, patch_stand_in(patch, point));
    float translucent = surface.bsdf->translucent;
    vec3 irradiance = vec3_all(0);
    for (int side = 0; side < (translucent > 0 ? 2 : 1); side++) {
        vec3 origin = surface_ray_origin(&surface, surface.normal);
        struct direct_query query = {.position = origin,
                                     .normal = surface.normal,
                                     .origins = &origin,
                                     .origin_count = 1,
                                     .seed = hash_combine(patch_index, point),
                                     .settings = sources->shadows,
                                     .parts = parts,
                                     .left_out = spots ? spots->sources : NULL,
                                     .left_out_count = spots ? spots->source_count : 0};
        irradiance = vec3_add_scaled(irradiance,
                                     direct_light(sources->scene, lamps, &query, ray_count).value,
                                     side ? translucent : 1 - translucent);
        surface = surface_other_side(surface);
    }
    return color4_from(radiance_from_irradiance(irradiance));
}

color4 sources_radiance_of_flux(const struct sources *sources, uint32_t patch_index, uint32_t point,
                                vec3 flux) {
    float area = patch_point_area(sources->patches, sources->scene,
                                  &sources->patches->patches[patch_index], point);
    return color4_from(radiance_from_irradiance(flux)) / float_max(area, 1e-30f);
}

/* Fills in the light of lamps at the patch's points, and its mean. Returns the mean irradiance from
 * small lamps. */
static float light_points(const struct sources *sources, uint32_t patch_index,
                          const struct spots *spots, struct patch_terms *terms,
                          uint64_t *ray_count) {
    color4 *points = sources_points(sources, patch_index), own = {0};
    struct lamp_parts parts = {0};
    float small_mean = 0;
    const struct patch *patch = &sources->patches->patches[patch_index];
    uint32_t step = patch->is_coarse ? COARSE_POINT_STEP : patch->is_small ? 2 : 1;
    terms->lamp_radiance = (color4){0};
    terms->large_lamp_vector = vec3_all(0);
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++) {
        if (point % step == 0) {
            parts = (struct lamp_parts){0};
            own =
                light_point(sources, &sources->lamps, patch_index, point, spots, &parts, ray_count);
        }
        points[point] = own - terms->thrown_share *
                                  color4_from(radiance_from_irradiance(parts.small_irradiance));
        if (spots)
            points[point] +=
                (1 - terms->thrown_share) *
                sources_radiance_of_flux(sources, patch_index, point, spots->fluxes[point]);
        terms->lamp_radiance += points[point] / PATCH_POINT_COUNT;
        small_mean += vec3_mean(parts.small_irradiance) / PATCH_POINT_COUNT;
        terms->large_lamp_vector = vec3_add_scaled(terms->large_lamp_vector, parts.large_vector,
                                                   1 / (PI_F * PATCH_POINT_COUNT));
    }
    return small_mean;
}

static struct patch_terms light_patch(const struct sources *sources, uint32_t patch_index,
                                      uint64_t *ray_count) {
    const struct patch *patch = &sources->patches->patches[patch_index];
    memset(sources_points(sources, patch_index), 0, PATCH_POINT_COUNT * sizeof(color4));
    if (!sources->scene->instances[patch->instance_index].is_visible)
        return (struct patch_terms){0};
    struct patch_terms terms = own_terms(sources->scene, patch);
    if (!lamps_include(&sources->lamps, patch_bsdf(patch, sources->scene)))
        terms.broad_emission = terms.emission;
    else if (lamps_cast_photons(&sources->lamps, patch_bsdf(patch, sources->scene)))
        terms.emission = (color4){0};
    if (sources->light == LIGHT_DIRECT)
        return (struct patch_terms){.broad_emission = terms.broad_emission,
                                    .emission = terms.broad_emission};
    if (photon_goes_on_by_coat(patch_bsdf(patch, sources->scene)))
        terms.passed_share = terms.thrown_share;
    /* The coats of a crowd face every way, so their light is as good as diffuse. */
    if (patch->is_coarse && !casters_has_both_sides(patch_bsdf(patch, sources->scene)))
        terms.thrown_share = (color4){0};
    if (sources->lamps.node_count && !patch_is_idle(patch) &&
        vec3_largest(color4_to_vec3(terms.reflectance)) > 0)
        terms.small_irradiance = light_points(sources, patch_index, NULL, &terms, ray_count);
    /* Photons start only where the points found light. */
    if (!(terms.small_irradiance > 0) && !casters_has_both_sides(patch_bsdf(patch, sources->scene)))
        terms.thrown_share = (color4){0};
    terms.point_irradiance =
        vec3_mean(irradiance_from_radiance(color4_to_vec3(terms.lamp_radiance)));
    return terms;
}

static void receive_virtual_lights(const struct sources *sources, uint32_t patch_index,
                                   uint64_t *ray_count) {
    struct patch_terms *terms = &sources->terms[patch_index];
    if (!(vec3_largest(color4_to_vec3(terms->reflectance)) > 0) ||
        patch_is_idle(&sources->patches->patches[patch_index]))
        return;
    for (uint32_t point = 1; point < PATCH_POINT_COUNT; point += VIRTUAL_LIGHT_POINT_STEP)
        terms->virtual_light_radiance += light_point(sources, &sources->virtual_lights, patch_index,
                                                     point, NULL, NULL, ray_count) *
                                         ((float)VIRTUAL_LIGHT_POINT_STEP / PATCH_POINT_COUNT);
}

/* By the mean of the root of irradiance, or a sunlit roof would outweigh the room below it. */
static bool trace_photons(struct sources *sources) {
    const struct patch_set *patches = sources->patches;
    double root_sum = 0, area_sum = 1e-300;
    for (uint32_t index = 0; index < patches->count; index++) {
        const struct patch *patch = &patches->patches[index];

        double area = patch->area * caustics_concern(patches, patch);
        root_sum += sqrt(sources->terms[index].point_irradiance) * area;
        area_sum += area;
        const struct patch_terms *terms = &sources->terms[index];
        sources->caustics.finenesses[index] = terms->photon_fineness;
        sources->caustics.casters.coat_fluxes[index] =
            terms->small_irradiance * patch->area *
            vec3_mean(color4_to_vec3(terms->thrown_share * terms->reflectance));
    }
    return caustics_update(&sources->caustics, &sources->lamps,
                           (float)(root_sum * root_sum / area_sum));
}

static void light_spots(const struct sources *sources, uint32_t patch_index, uint64_t *ray_count) {
    struct patch_terms *terms = &sources->terms[patch_index];
    struct spot_place *places = &sources->spot_places[(size_t)patch_index * PATCH_POINT_COUNT];
    memset(places, 0, PATCH_POINT_COUNT * sizeof *places);
    if (vec3_largest(color4_to_vec3(terms->reflectance)) <= 0 ||
        sources->patches->patches[patch_index].is_coarse ||
        sources->patches->patches[patch_index].outlook == OUTLOOK_SEALED)
        return;
    struct spot_query query = {sources->scene,
                               sources->patches,
                               &sources->lamps,
                               patch_index,
                               INFINITY,
                               SPOT_RAY_SHARE * PI_F * terms->room_radiance *
                                   (float)sources->patches->area_in_view /
                                   vec3_largest(color4_to_vec3(terms->reflectance))};
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++)
        query.least_irradiance =
            float_min(query.least_irradiance, vec3_mean(irradiance_from_radiance(color4_to_vec3(
                                                  sources_points(sources, patch_index)[point]))));
    struct spots spots;
    if (!spots_find(&query, &spots, ray_count))
        return;
    light_points(sources, patch_index, &spots, terms, ray_count);
    memcpy(places, spots.places, sizeof spots.places);
}

static void share_terms(const struct sources *sources) {
    team_share_patches(sources->team, sources->terms, sizeof *sources->terms,
                       sources->patches->count);
}

bool sources_allocate(struct sources *sources) {
    sources->virtual_lights.summing_depth = VIRTUAL_LIGHT_SUMMING_DEPTH;
    sources->lamps.area_in_view = (float)sources->patches->area_in_view;
    sources->lamps.bend_limit = sources->ignores_bending
                                    ? INFINITY
                                    : (float)(BEND_SHARE * sqrt(sources->patches->area_in_view));
    sources->caustics = (struct caustics){
        .casters = {.scene = sources->scene,
                    .patches = sources->patches,
                    .coat_fluxes = array_create(sources->patches->count, sizeof(float))},
        .most_count = sources->light == LIGHT_DIRECT ? 0 : sources->photon_count,
        .finenesses = array_create(sources->patches->count, sizeof(float))};
    sources->terms = array_create(sources->patches->count, sizeof *sources->terms);
    sources->point_radiances =
        array_create(sources->patches->count, PATCH_POINT_COUNT * sizeof(color4));
    sources->spot_places =
        array_create(sources->patches->count, PATCH_POINT_COUNT * sizeof *sources->spot_places);
    sources->glazes = array_create(sources->patches->count, sizeof *sources->glazes);
    return sources->caustics.casters.coat_fluxes && sources->caustics.finenesses &&
           sources->glazes && sources->terms && sources->point_radiances && sources->spot_places;
}

/* There are no virtual lights yet. */
static bool find_lamps(struct sources *sources) {
    return lamps_build(&sources->lamps, sources->scene, sources->patches->area) &&
           lamps_build_from_leaves(&sources->virtual_lights, sources->scene,
                                   &(struct lamp_leaves){0}, 0);
}

bool sources_find_lamps(struct sources *sources) {
    return find_lamps(sources) && trace_photons(sources) &&
           (!sources_need_refining(sources) || virtual_lights_find(sources, false)) &&
           caustics_relay(&sources->caustics, &sources->virtual_lights) &&
           caustics_finish(&sources->caustics);
}

bool sources_update(struct sources *sources) {
    const struct patch_set *patches = sources->patches;
    if (!find_lamps(sources))
        return false;
    uint64_t ray_count = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : ray_count)
    for (uint32_t index = 0; index < patches->count; index++)
        if (team_owns(sources->team, index))
            sources->terms[index] = light_patch(sources, index, &ray_count);
    share_terms(sources);
    if (!sources_need_refining(sources))
        team_share_patches(sources->team, sources->point_radiances,
                           PATCH_POINT_COUNT * sizeof(color4), patches->count);
    sources->ray_count = ray_count;
    return sources_need_refining(sources) || trace_photons(sources);
}

bool sources_add_photons(struct sources *sources, const struct form_factors *factors,
                         const struct solution *rough) {
    rooms_survey(factors, rough, sources->exposure_gain, sources->terms);
    share_terms(sources);
    rooms_compare(sources->patches, sources->terms);
    if (!trace_photons(sources) || !landings_add(sources, 0, false))
        return false;
    for (uint32_t index = 0; index < sources->patches->count; index++)
        sources->terms[index].lamp_photon_radiance = sources->terms[index].caustic_radiance;
    sources->ray_count += sources->caustics.ray_count;
    return true;
}

bool sources_find_spots(struct sources *sources, const struct form_factors *factors,
                        const struct solution *rough) {
    const struct team *team = sources->team;
    uint32_t count = sources->patches->count;
    uint64_t ray_count = 0;
    rooms_survey(factors, rough, sources->exposure_gain, sources->terms);
#pragma omp parallel for schedule(dynamic, 4) reduction(+ : ray_count)
    for (uint32_t index = 0; index < count; index++)
        if (team_owns(team, index)) {
            light_spots(sources, index, &ray_count);
            own_terms_weigh(sources->scene, &sources->patches->patches[index],
                            sources_points(sources, index), &sources->terms[index]);
        }
    share_terms(sources);
    team_share_patches(team, sources->point_radiances, PATCH_POINT_COUNT * sizeof(color4), count);
    team_share_patches(team, sources->spot_places, PATCH_POINT_COUNT * sizeof(struct spot_place),
                       count);
    sources->ray_count += ray_count;
    return landings_add(sources, 0, true);
}

static bool relay_photons(struct sources *sources) {
    struct caustics *caustics = &sources->caustics;
    size_t first = caustics->tree.photons.count;
    caustics->ray_count = 0;
    bool has_memory = caustics_relay(caustics, &sources->virtual_lights) &&
                      landings_add(sources, first, false) && caustics_finish(caustics);
    sources->ray_count += caustics->ray_count;
    return has_memory;
}

bool sources_add_virtual_lights(struct sources *sources, const struct form_factors *factors,
                                const struct solution *rough) {
    const struct team *team = sources->team;
    uint32_t count = sources->patches->count;
    rooms_survey(factors, rough, sources->exposure_gain, sources->terms);
    share_terms(sources);
    if (!virtual_lights_find(sources, true))
        return false;
    uint64_t ray_count = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : ray_count)
    for (uint32_t index = 0; index < (sources->virtual_lights.node_count ? count : 0); index++)
        if (team_owns(team, index))
            receive_virtual_lights(sources, index, &ray_count);
    share_terms(sources);
    sources->ray_count += ray_count;
    return (!sources->virtual_lights.node_count || virtual_lights_find(sources, false)) &&
           relay_photons(sources);
}

void sources_clear(struct sources *sources) {
    lamps_clear(&sources->lamps);
    lamps_clear(&sources->virtual_lights);
    caustics_clear(&sources->caustics);
    free(sources->caustics.casters.coat_fluxes);
    sources->caustics.casters.coat_fluxes = NULL;
    free(sources->caustics.finenesses);
    sources->caustics.finenesses = NULL;
    free(sources->glazes);
    sources->glazes = NULL;
    free(sources->terms);
    free(sources->point_radiances);
    free(sources->spot_places);
    sources->terms = NULL;
    sources->point_radiances = NULL;
    sources->spot_places = NULL;
}

/* The points have only the photons of lamps, since the virtual lights were made from them. */
static color4 white_radiance(const struct sources *sources, const struct solution *solution,
                             uint32_t patch_index, uint32_t point) {
    const struct patch_terms *terms = &sources->terms[patch_index];
    return sources_points(sources, patch_index)[point] + solution->gathered[patch_index] +
           (terms->caustic_radiance - terms->lamp_photon_radiance);
}

void sources_finish(const struct sources *sources, struct solution *solution) {
#pragma omp parallel for
    for (uint32_t index = 0; index < sources->patches->count; index++) {
        const struct patch_terms *terms = &sources->terms[index];
        float bounced = vec3_mean(color4_to_vec3(terms->reflectance * solution->gathered[index]));
        solution->sent[index][3] = bounced;
        solution->gathered[index] += terms->virtual_light_radiance;
        for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++) {
            color4 *sent = &solution->sent[target_point(sources->patches, index, point)];
            *sent = terms->broad_emission +
                    terms->reflectance * white_radiance(sources, solution, index, point) -
                    virtual_light_of_point(sources, index, point);
            (*sent)[3] = bounced;
        }
    }
}

void sources_remove_direct(const struct sources *sources, struct solution *solution) {
    const struct patch_set *patches = sources->patches;
    memset(&solution->sent[target_sky(patches)], 0, SKY_CELL_COUNT * sizeof *solution->sent);
    for (uint32_t index = 0; index < patches->count; index++) {
        color4 emission = sources->terms[index].broad_emission;
        solution->sent[index] -= emission;
        solution->sent[target_with_lamp(patches, index)] -= emission;
        for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++)
            solution->sent[target_point(patches, index, point)] -= emission;
    }
}

vec3 sources_white_radiance(const struct sources *sources, const struct solution *solution,
                            uint32_t patch_index, uint32_t point) {
    return color4_to_vec3(white_radiance(sources, solution, patch_index, point));
}
