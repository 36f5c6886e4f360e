#include "radiosity/solve/virtual_lights.h"

#include <stdlib.h>

#include "radiosity/base/tolerances.h"
#include "radiosity/solve/glazes.h"

/* What it reflects of the light from lamps and photons. */
static color4 first_bounce(const struct patch_terms *terms) {
    return terms->reflectance * (terms->lamp_radiance + terms->lamp_photon_radiance);
}

static float mean_first_bounce(const struct sources *sources) {
    double power = 0;
    for (uint32_t index = 0; index < sources->patches->count; index++) {
        const struct patch_terms *terms = &sources->terms[index];
        power += (double)sources->patches->patches[index].area *
                 vec3_mean(color4_to_vec3(first_bounce(terms) + terms->broad_emission));
    }
    return (float)(power / sources->patches->area_in_view) +
           REFLECTED_SKY_SHARE * vec3_mean(sources->scene->sky);
}

struct lamp virtual_light_disc(const struct sources *sources, uint32_t patch_index, uint32_t point,
                               vec3 *radiance) {
    const struct patch *patch = &sources->patches->patches[patch_index];
    struct surface surface = patch_surface(patch, sources->scene, point);
    struct spot_place place = sources->spot_places[(size_t)patch_index * PATCH_POINT_COUNT + point];
    float whole = patch_point_area(sources->patches, sources->scene, patch, point),
          area = place.area > 0 ? float_min(place.area, whole) : whole;
    *radiance = vec3_scale(color4_to_vec3(virtual_light_of_point(sources, patch_index, point)),
                           area > 0 ? whole / area : 0);
    return (struct lamp){
        .shape = LAMP_VIRTUAL,
        .center = place.area > 0
                      ? place.center
                      : vec3_add_scaled(surface.position, surface.normal, 2 * surface.offset),
        .radius = sqrtf(area / PI_F),
        .axis = surface.normal,
        .axis_cosine = 1,
        .area = area};
}

static bool add_patch(struct sources *sources, uint32_t patch_index, bool is_for_patches,
                      struct lamp_leaves *leaves) {
    struct coat_curve coat = glaze_of_patch(sources, patch_index).curve;
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++) {
        if (!(virtual_light_share(sources, patch_index, point) > 0))
            continue;
        vec3 radiance;
        struct lamp lamp = virtual_light_disc(sources, patch_index, point, &radiance);
        lamp.coat = coat;
        if (is_for_patches)
            lamp.radius = sqrtf(patch_point_area(sources->patches, sources->scene,
                                                 &sources->patches->patches[patch_index], point) /
                                PI_F);
        if (!lamp_leaves_add(leaves, lamp, radiance, lamp.area))
            return false;
        sources->terms[patch_index].virtual_light +=
            virtual_light_of_point(sources, patch_index, point) / PATCH_POINT_COUNT;
    }
    return true;
}

/* The scene's mean alone would let a sunlit roof hide the spots in the room below it. And
 * within a lamp shade, all is bright and nothing stands out. */
bool virtual_lights_find(struct sources *sources, bool is_for_patches) {
    struct lamp_leaves leaves = {0};
    bool has_memory = true;
    float mean = mean_first_bounce(sources);
    for (uint32_t index = 0; index < sources->patches->count && has_memory; index++) {
        struct patch_terms *terms = &sources->terms[index];
        terms->virtual_light_threshold =
            float_max(VIRTUAL_LIGHT_RATIO * float_min(mean, terms->room_radiance),
                      PLAIN_SIGHT_RATIO * terms->viewer_radiance);
        terms->virtual_light = (color4){0};
        /* No point can outshine its patch by more than their number. */
        if (vec3_mean(color4_to_vec3((float)PATCH_POINT_COUNT * first_bounce(terms) +
                                     terms->reflectance * terms->rough_gathered)) >
            terms->virtual_light_threshold)
            has_memory = add_patch(sources, index, is_for_patches, &leaves);
    }
    has_memory =
        has_memory && lamps_build_from_leaves(&sources->virtual_lights, sources->scene, &leaves, 0);
    free(leaves.items);
    return has_memory;
}
