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
                          .curve = {flatness * curve.broad, flatness * curve.steep},
                          .albedo = flatness * vec3_mean(bsdf_thrown_albedo(bsdf))};
}

static vec3 surroundings_of(const struct patch_terms *terms, color4 gathered) {
    float lamps = vec3_mean(irradiance_from_radiance(color4_to_vec3(terms->lamp_radiance))),
          small = terms->small_irradiance * (1 - vec3_mean(color4_to_vec3(terms->thrown_share)));
    return color4_to_vec3(gathered + terms->caustic_radiance +
                          terms->lamp_radiance * (lamps > small ? 1 - small / lamps : 0));
}

/* The sum of form factor times radiance times direction. */
static vec3 row_light_vector(const struct form_factor_row *row, const color4 *sent) {
    vec3 sum = vec3_all(0);
    for (uint32_t index = 0; index < row->plain_count + row->extended_count; index++) {
        const struct extended_form_factor *extended =
            index < row->plain_count ? NULL : &row->extended[index - row->plain_count];
        float light = extended ? vec3_mean(extended->weight) *
                                     vec3_mean(color4_to_vec3(sent[extended->target]))
                               : row->plain[index].weight *
                                     vec3_mean(color4_to_vec3(sent[row->plain[index].target]));
        sum = vec3_add_scaled(sum, vec3_normalize(bearing_direction(row->bearings[index])), light);
    }
    return sum;
}

/* Even light has the mean direction 2/3 n, and a beam b with the share t moves that to v = t b + (1
 * - t) 2/3 n. So t is the root of |u + 2/3 t n| = t, where u = v - 2/3 n. The kernel (1 - versine /
 * s)^2 has the solid angle 2 pi s / 3. */
static void find_beam(struct glaze *glaze, vec3 mean_direction, float alpha) {
    vec3 offset = vec3_add_scaled(mean_direction, glaze->normal, -2.0f / 3);
    float along = 2 * vec3_dot(offset, glaze->normal) / 3,
          share = (along + sqrtf(along * along + 5 * vec3_dot(offset, offset) / 9)) * 9 / 5,
          versine =
              float_min(GLAZE_LEAST_VERSINE + GLAZE_VERSINE_PER_ALPHA_SQUARED * alpha * alpha, 1);
    if (!(share > 0))
        return;
    vec3 toward = vec3_normalize(vec3_add_scaled(offset, glaze->normal, 2 * share / 3));
    glaze->beam = vec3_reflect(vec3_negate(toward), glaze->normal);
    glaze->beam_share = float_min(share, 1);
    glaze->sharpness = 1 / versine;
    glaze->beam_peak = 1.5f * glaze->beam_share /
                       (versine * float_max(vec3_dot(toward, glaze->normal), sqrtf(versine) / 3));
}

static struct glaze finish_glaze(const struct sources *sources, const struct form_factor_row *row,
                                 const struct solution *solution, uint32_t patch_index) {
    const struct patch_terms *terms = &sources->terms[patch_index];
    const struct bsdf *bsdf = patch_bsdf(&sources->patches->patches[patch_index], sources->scene);
    struct glaze glaze = glaze_of_patch(sources, patch_index);
    glaze.surroundings = surroundings_of(terms, solution->gathered[patch_index]);
    if (!(glaze.albedo > 0 && vec3_mean(glaze.surroundings) > 0) || glaze.curve.broad == 0 ||
        bsdf->translucent > 0)
        return glaze;
    /* Photons and virtual lights count as even light. */
    float even = vec3_mean(color4_to_vec3(terms->caustic_radiance + terms->virtual_light_radiance));
    vec3 vector =
        vec3_add_scaled(vec3_add(row_light_vector(row, solution->sent), terms->large_lamp_vector),
                        glaze.normal, 2 * even / 3);
    find_beam(&glaze, vec3_scale(vector, 1 / vec3_mean(glaze.surroundings)),
              bsdf->clearcoat > 0 ? bsdf->clearcoat_roughness : bsdf->roughness);
    return glaze;
}

void glazes_find(struct sources *sources, const struct form_factors *factors,
                 const struct solution *solution) {
    uint32_t count = sources->patches->count;
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t index = 0; index < count; index++)
        if (team_owns(sources->team, index))
            sources->glazes[index] = finish_glaze(sources, &factors->rows[index], solution, index);
    team_share_patches(sources->team, sources->glazes, sizeof *sources->glazes, count);
    glazes_note_any(sources);
}

void glazes_note_any(struct sources *sources) {
    sources->has_glazes = false;
    for (uint32_t index = 0; index < sources->patches->count; index++)
        sources->has_glazes |= sources->glazes[index].curve.broad != 0;
}
