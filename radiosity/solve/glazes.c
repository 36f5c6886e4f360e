#include "radiosity/solve/glazes.h"

#include "radiosity/base/tolerances.h"

enum { NORMAL_COUNT = 4 };

struct glaze glaze_of_patch(const struct sources *sources, uint32_t patch_index) {
    const struct patch *patch = &sources->patches->patches[patch_index];
    const struct bsdf *bsdf = patch_bsdf(patch, sources->scene);
    if (bsdf->is_matte || vec3_largest(bsdf->emission) > 0 ||
        !(vec3_largest(color4_to_vec3(sources->terms[patch_index].reflectance)) > 0))
        return (struct glaze){0};
    vec3 sum = vec3_all(0);
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point += PATCH_POINT_COUNT / NORMAL_COUNT)
        sum = vec3_add(sum, patch_surface(patch, sources->scene, point).normal);
    float flatness = float_ramp(vec3_length(sum) / NORMAL_COUNT, GLAZE_FLATNESS_RAMP);
    if (flatness <= 0)
        return (struct glaze){0};
    struct coat_curve curve = bsdf_coat_curve(bsdf);
    return (struct glaze){vec3_normalize(sum),
                          .curve = {flatness * curve.broad, flatness * curve.steep}};
}

static vec3 surroundings_of(const struct patch_terms *terms, color4 gathered) {
    float lamps = vec3_mean(irradiance_from_radiance(color4_to_vec3(terms->lamp_radiance))),
          small = terms->small_irradiance * (1 - vec3_mean(color4_to_vec3(terms->thrown_share)));
    return color4_to_vec3(gathered + terms->caustic_radiance +
                          terms->lamp_radiance * (lamps > small ? 1 - small / lamps : 0));
}

void glazes_find(struct sources *sources, const struct solution *solution) {
    bool has_any = false;
#pragma omp parallel for reduction(|| : has_any)
    for (uint32_t index = 0; index < sources->patches->count; index++) {
        struct glaze *glaze = &sources->glazes[index];
        *glaze = glaze_of_patch(sources, index);
        glaze->surroundings = surroundings_of(&sources->terms[index], solution->gathered[index]);
        has_any = has_any || glaze->curve.broad != 0;
    }
    sources->has_glazes = has_any;
}
