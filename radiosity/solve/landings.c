#include "radiosity/solve/landings.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"

static void add_flux(const struct sources *sources, uint32_t patch_index, uint32_t point, vec3 flux,
                     bool to_point) {
    color4 radiance = sources_radiance_of_flux(sources, patch_index, point, flux);
    struct patch_terms *terms = &sources->terms[patch_index];
    color4 kept = radiance * (1 - terms->passed_share);
    if (to_point) {
        sources_points(sources, patch_index)[point] += kept;
        return;
    }
    terms->caustic_radiance += kept / PATCH_POINT_COUNT;
    terms->landed_radiance += radiance / PATCH_POINT_COUNT;
}

/* A translucent patch hands its share to the one behind it. */
static void add_landed(const struct sources *sources, uint32_t patch_index, uint32_t point,
                       vec3 flux, bool to_point) {
    const struct patch_set *patches = sources->patches;
    const struct patch *patch = &patches->patches[patch_index];
    float translucent = patch_bsdf(patch, sources->scene)->translucent;
    add_flux(sources, patch_index, point, vec3_scale(flux, 1 - translucent), to_point);
    if (translucent <= 0)
        return;
    struct surface behind = surface_other_side(patch_surface(patch, sources->scene, point));
    uint32_t other = patch_set_find_surface(patches, sources->scene, &behind);
    add_flux(sources, other,
             patch_nearest_point(&patches->patches[other], sources->scene, behind.position),
             vec3_scale(flux, translucent), to_point);
}

/* The flux of n photons stays by n / (n + k). */
void landings_spread(color4 fluxes[PATCH_POINT_COUNT]) {
    color4 spread = {0};
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        float flux = vec3_mean(color4_to_vec3(fluxes[point])),
              doubt = LONE_PHOTON_COUNT * fluxes[point][3];
        color4 lone = fluxes[point] * (doubt > 0 ? doubt / (doubt + flux * flux) : 0);
        fluxes[point] -= lone;
        spread += lone / PATCH_POINT_COUNT;
    }
    for (int point = 0; point < PATCH_POINT_COUNT; point++)
        fluxes[point] += spread;
}

bool landings_add(const struct sources *sources, size_t first, bool to_points) {
    const struct photon_list *photons = &sources->caustics.tree.photons;
    uint32_t count = photons->count > first ? sources->patches->count * PATCH_POINT_COUNT : 0;
    color4 *fluxes = array_create(count, sizeof *fluxes);
    if (!fluxes)
        return false;
    for (size_t index = first; index < photons->count; index++) {
        vec3 flux = photons->items[index].flux;
        fluxes[photons->items[index].point] +=
            (color4){flux.x, flux.y, flux.z, vec3_mean(flux) * vec3_mean(flux)};
    }
    for (uint32_t index = 0; index < count && to_points; index += PATCH_POINT_COUNT)
        landings_spread(&fluxes[index]);
    for (uint32_t index = 0; index < count; index++)
        if (vec3_mean(color4_to_vec3(fluxes[index])) > 0)
            add_landed(sources, index / PATCH_POINT_COUNT, index % PATCH_POINT_COUNT,
                       color4_to_vec3(fluxes[index]), to_points);
    free(fluxes);
    return true;
}
