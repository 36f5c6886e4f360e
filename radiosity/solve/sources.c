#include "radiosity/solve/sources.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"

/* E / pi at one of a patch's points, with a translucent one's share from behind. */
static color4 light_point(const struct sources *sources, const struct lamps *lamps,
                          uint32_t patch_index, uint32_t point, uint64_t *ray_count) {
    struct surface surface =
        patch_surface(&sources->patches->patches[patch_index], sources->scene, point);
    float translucent = surface.bsdf->translucent;
    vec3 irradiance = vec3_all(0);
    for (int side = 0; side < (translucent > 0 ? 2 : 1); side++) {
        vec3 origin = surface_ray_origin(&surface, surface.normal);
        struct direct_query query = {.position = origin,
                                     .normal = surface.normal,
                                     .origins = &origin,
                                     .origin_count = 1,
                                     .seed = hash_combine(patch_index, point),
                                     .settings = sources->shadows};
        irradiance = vec3_add_scaled(irradiance,
                                     direct_light(sources->scene, lamps, &query, ray_count).value,
                                     side ? translucent : 1 - translucent);
        surface = surface_other_side(surface);
    }
    return color4_from(radiance_from_irradiance(irradiance));
}

static color4 *patch_points(const struct sources *sources, uint32_t patch_index) {
    return &sources->point_radiances[(size_t)patch_index * PATCH_POINT_COUNT];
}

/* Its reflectance and emission: with maps, their means over its points. */
static struct patch_terms own_terms(const struct scene *scene, const struct patch *patch) {
    const struct bsdf *bsdf = patch_bsdf(patch, scene);
    uint32_t count = bsdf->variations ? PATCH_POINT_COUNT : 1;
    struct patch_terms terms = {0};
    for (uint32_t point = 0; point < count; point++) {
        struct surface surface = {.bsdf = bsdf};
        struct bsdf textured;
        if (bsdf->variations) {
            surface = patch_surface(patch, scene, point);
            vec3 weights = piece_point_weights(scene->instances[patch->instance_index].mesh,
                                               &patch->points[point]);
            surface.u = weights.y;
            surface.v = weights.z;
            surface_texture(scene, &surface, surface.normal, sqrtf(patch->area / PATCH_POINT_COUNT),
                            &textured);
        }
        terms.reflectance +=
            color4_from(bsdf_fold(surface.bsdf, patch->vertex_color).diffuse) / (float)count;
        if (!bsdf->only_shows)
            terms.emission +=
                color4_from(bsdf_emission(surface.bsdf, patch->is_back)) / (float)count;
    }
    return terms;
}

static struct patch_terms light_patch(const struct sources *sources, uint32_t patch_index,
                                      uint64_t *ray_count) {
    const struct patch *patch = &sources->patches->patches[patch_index];
    color4 *points = patch_points(sources, patch_index);
    memset(points, 0, PATCH_POINT_COUNT * sizeof *points);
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
    vec3 reflectance = color4_to_vec3(terms.reflectance);
    for (uint32_t point = 0;
         point < PATCH_POINT_COUNT && sources->lamps.node_count && vec3_largest(reflectance) > 0;
         point++) {
        points[point] = patch->is_small && point % 2
                            ? points[point - 1]
                            : light_point(sources, &sources->lamps, patch_index, point, ray_count);
        terms.lamp_radiance += points[point] / PATCH_POINT_COUNT;
    }
    return terms;
}

/* What it reflects of the light from lamps and photons. */
static color4 first_bounce(const struct patch_terms *terms) {
    return terms->reflectance * (terms->lamp_radiance + terms->caustic_radiance);
}

static float virtual_light_threshold(const struct sources *sources) {
    double power = 0;
    for (uint32_t index = 0; index < sources->patches->count; index++) {
        const struct patch_terms *terms = &sources->terms[index];
        power += (double)sources->patches->patches[index].area *
                 vec3_mean(color4_to_vec3(first_bounce(terms) + terms->broad_emission));
    }
    return VIRTUAL_LIGHT_RATIO * ((float)(power / sources->patches->area_in_view) +
                                  REFLECTED_SKY_SHARE * vec3_mean(sources->scene->sky));
}

/* The radiance that a point sends as a virtual light. It grows from nothing, so nothing pops as
 * lamps move. */
static color4 point_virtual_light(const struct sources *sources, uint32_t patch_index,
                                  uint32_t point) {
    color4 radiance =
        sources->terms[patch_index].reflectance * patch_points(sources, patch_index)[point];
    float mean = vec3_mean(color4_to_vec3(radiance));
    return radiance * (mean > sources->virtual_light_threshold
                           ? 1 - sources->virtual_light_threshold / mean
                           : 0);
}

/* Of one of the patch's points, at the size that its instance now has. */
static float point_area(const struct sources *sources, const struct patch *patch, uint32_t point) {
    const struct instance *instance = &sources->scene->instances[patch->instance_index];
    uint32_t triangle = patch->points[point].triangle;
    vec3 normal = mesh_triangle_normal(instance->mesh, triangle),
         rest_normal = mesh_triangle_normal(instance_rest_mesh(instance), triangle),
         largest = sources->patches->instance_scales[patch->instance_index];
    vec3 now, then;
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        now.axis[axis] = normal.axis[axis] * vec3_length(instance->to_scene.column[next]) *
                         vec3_length(instance->to_scene.column[last]);
        then.axis[axis] = rest_normal.axis[axis] * largest.axis[next] * largest.axis[last];
    }
    return patch->area / PATCH_POINT_COUNT * vec3_length(now) /
           float_max(vec3_length(then), 1e-30f);
}

static bool add_virtual_lights(struct sources *sources, uint32_t patch_index,
                               struct lamp_leaves *leaves) {
    const struct patch *patch = &sources->patches->patches[patch_index];
    sources->terms[patch_index].virtual_light = (color4){0};
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++) {
        color4 radiance = point_virtual_light(sources, patch_index, point);
        if (!(vec3_mean(color4_to_vec3(radiance)) > 0))
            continue;
        struct surface surface = patch_surface(patch, sources->scene, point);
        float area = point_area(sources, patch, point);
        struct lamp lamp = {
            .shape = LAMP_VIRTUAL,
            .center = vec3_add_scaled(surface.position, surface.normal, 2 * surface.offset),
            .radius = sqrtf(area / PI_F),
            .axis = surface.normal,
            .axis_cosine = 1,
            .area = area};
        if (!lamp_leaves_add(leaves, lamp, color4_to_vec3(radiance), area))
            return false;
        sources->terms[patch_index].virtual_light += radiance / PATCH_POINT_COUNT;
    }
    return true;
}

static bool find_virtual_lights(struct sources *sources) {
    struct lamp_leaves leaves = {0};
    bool has_memory = true;
    sources->virtual_light_threshold = virtual_light_threshold(sources);
    for (uint32_t index = 0; index < sources->patches->count && has_memory; index++) {
        const struct patch_terms *terms = &sources->terms[index];
        /* No point can outshine its patch by more than their number. */
        if (PATCH_POINT_COUNT * vec3_mean(color4_to_vec3(first_bounce(terms))) >
            sources->virtual_light_threshold)
            has_memory = add_virtual_lights(sources, index, &leaves);
    }
    has_memory =
        has_memory && lamps_build_from_leaves(&sources->virtual_lights, sources->scene, &leaves, 0);
    free(leaves.items);
    return has_memory;
}

static void receive_virtual_lights(const struct sources *sources, uint32_t patch_index,
                                   uint64_t *ray_count) {
    struct patch_terms *terms = &sources->terms[patch_index];
    if (!(vec3_largest(color4_to_vec3(terms->reflectance)) > 0))
        return;
    for (uint32_t point = 1; point < PATCH_POINT_COUNT; point += VIRTUAL_LIGHT_POINT_STEP)
        terms->virtual_light_radiance +=
            light_point(sources, &sources->virtual_lights, patch_index, point, ray_count) *
            ((float)VIRTUAL_LIGHT_POINT_STEP / PATCH_POINT_COUNT);
}

/* By the mean of the root of irradiance, or a sunlit roof would outweigh the room below it. */
static bool trace_photons(struct sources *sources) {
    const struct patch_set *patches = sources->patches;
    double root_sum = 0, area_sum = 1e-300;
    for (uint32_t index = 0; index < patches->count; index++) {
        const struct patch *patch = &patches->patches[index];
        vec3 irradiance =
            irradiance_from_radiance(color4_to_vec3(sources->terms[index].lamp_radiance));
        double area = patch->area * caustics_concern(patches, patch);
        root_sum += sqrt(vec3_mean(irradiance)) * area;
        area_sum += area;
    }
    return caustics_update(&sources->caustics, &sources->lamps,
                           (float)(root_sum * root_sum / area_sum));
}

static void add_flux(const struct sources *sources, uint32_t patch_index, uint32_t point,
                     color4 flux) {
    float area = point_area(sources, &sources->patches->patches[patch_index], point);
    color4 radiance =
        color4_from(radiance_from_irradiance(color4_to_vec3(flux))) / float_max(area, 1e-30f);
    patch_points(sources, patch_index)[point] += radiance;
    sources->terms[patch_index].caustic_radiance += radiance / PATCH_POINT_COUNT;
}

/* A translucent patch hands its share to the one behind it. */
static void add_landed(const struct sources *sources, uint32_t patch_index, uint32_t point,
                       color4 flux) {
    const struct patch_set *patches = sources->patches;
    const struct patch *patch = &patches->patches[patch_index];
    float translucent = patch_bsdf(patch, sources->scene)->translucent;
    add_flux(sources, patch_index, point, flux * (1 - translucent));
    if (translucent <= 0)
        return;
    struct surface behind = surface_other_side(patch_surface(patch, sources->scene, point));
    uint32_t other = patch_set_find_surface(patches, sources->scene, &behind);
    add_flux(sources, other,
             patch_nearest_point(&patches->patches[other], sources->scene, behind.position),
             flux * translucent);
}

static bool receive_photons(const struct sources *sources) {
    const struct photon_list *photons = &sources->caustics.tree.photons;
    uint32_t count = photons->count ? sources->patches->count * PATCH_POINT_COUNT : 0;
    color4 *fluxes = array_create(count, sizeof *fluxes);
    if (!fluxes)
        return false;
    for (size_t index = 0; index < photons->count; index++)
        fluxes[photons->items[index].point] += color4_from(photons->items[index].flux);
    for (uint32_t index = 0; index < count; index++)
        if (vec3_mean(color4_to_vec3(fluxes[index])) > 0)
            add_landed(sources, index / PATCH_POINT_COUNT, index % PATCH_POINT_COUNT,
                       fluxes[index]);
    free(fluxes);
    return true;
}

bool sources_allocate(struct sources *sources) {
    sources->lamps.area_in_view = (float)sources->patches->area_in_view;
    sources->lamps.bend_limit = sources->ignores_bending
                                    ? INFINITY
                                    : (float)(BEND_SHARE * sqrt(sources->patches->area_in_view));
    sources->caustics =
        (struct caustics){.casters = {.scene = sources->scene, .patches = sources->patches},
                          .most_count = sources->light == LIGHT_DIRECT ? 0 : sources->photon_count};
    sources->terms = array_create(sources->patches->count, sizeof *sources->terms);
    sources->point_radiances =
        array_create(sources->patches->count, PATCH_POINT_COUNT * sizeof(color4));
    return sources->terms && sources->point_radiances;
}

bool sources_find_lamps(struct sources *sources) {
    return lamps_build(&sources->lamps, sources->scene, sources->patches->area) &&
           trace_photons(sources) && find_virtual_lights(sources);
}

bool sources_update(struct sources *sources) {
    const struct patch_set *patches = sources->patches;
    if (!lamps_build(&sources->lamps, sources->scene, patches->area))
        return false;
    uint64_t ray_count = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : ray_count)
    for (uint32_t index = 0; index < patches->count; index++)
        if (team_owns(sources->team, index))
            sources->terms[index] = light_patch(sources, index, &ray_count);
    team_share_patches(sources->team, sources->terms, sizeof *sources->terms, patches->count);
    team_share_patches(sources->team, sources->point_radiances, PATCH_POINT_COUNT * sizeof(color4),
                       patches->count);
    if (!trace_photons(sources) || !receive_photons(sources) || !find_virtual_lights(sources))
        return false;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : ray_count)
    for (uint32_t index = 0; index < (sources->virtual_lights.node_count ? patches->count : 0);
         index++)
        if (team_owns(sources->team, index))
            receive_virtual_lights(sources, index, &ray_count);
    team_share_patches(sources->team, sources->terms, sizeof *sources->terms, patches->count);
    sources->ray_count = ray_count + sources->caustics.ray_count;
    return true;
}

void sources_clear(struct sources *sources) {
    lamps_clear(&sources->lamps);
    lamps_clear(&sources->virtual_lights);
    caustics_clear(&sources->caustics);
    free(sources->terms);
    free(sources->point_radiances);
    sources->terms = NULL;
    sources->point_radiances = NULL;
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
                    terms->reflectance *
                        (patch_points(sources, index)[point] + solution->gathered[index]) -
                    point_virtual_light(sources, index, point);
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
    return color4_to_vec3(patch_points(sources, patch_index)[point] +
                          solution->gathered[patch_index]);
}
