/* A small spot that a lamp makes very bright would alias in a hemicube just as the lamp would. So
 * a spot that is brighter than a threshold is a virtual light (Keller 1997): a lamp of its own,
 * found by shadow rays. */
#ifndef RADIOSITY_SOLVE_VIRTUAL_LIGHTS_H
#define RADIOSITY_SOLVE_VIRTUAL_LIGHTS_H
#include "radiosity/solve/sources.h"

/* Builds the sources' virtual lights, and notes them in the terms. A patch takes the light at a few
 * points for that of its whole area, so for patches no light is sharper than the gaps between
 * points. False if memory runs out. */
bool virtual_lights_find(struct sources *sources, bool is_for_patches);

/* Nearly all that one of a patch's points reflects. */
static inline color4 virtual_light_base(const struct sources *sources, uint32_t patch_index,
                                        uint32_t point) {
    const struct patch_terms *terms = &sources->terms[patch_index];
    return terms->reflectance *
           (sources_points(sources, patch_index)[point] + terms->rough_gathered);
}

/* The share of that which is a virtual light. It grows from nothing, so nothing pops as lamps move,
 * and is whole at three times the threshold. */
static inline float virtual_light_share(const struct sources *sources, uint32_t patch_index,
                                        uint32_t point) {
    float mean = vec3_mean(color4_to_vec3(virtual_light_base(sources, patch_index, point))),
          threshold = sources->terms[patch_index].virtual_light_threshold;
    return mean > threshold ? float_min((mean / threshold - 1) / 2, 1) : 0;
}

/* Its radiance, as a mean over all the area that the point stands for. */
static inline color4 virtual_light_of_point(const struct sources *sources, uint32_t patch_index,
                                            uint32_t point) {
    return virtual_light_base(sources, patch_index, point) *
           virtual_light_share(sources, patch_index, point);
}

/* The disc that it is, and that disc's radiance. It has no power yet. */
struct lamp virtual_light_disc(const struct sources *sources, uint32_t patch_index, uint32_t point,
                               vec3 *radiance);
#endif
