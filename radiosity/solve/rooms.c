#include "radiosity/solve/rooms.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/caustics/photon_budget.h"

static float mean_radiance(const struct patch_set *patches, const struct solution *rough) {
    double power = 0;
    for (uint32_t index = 0; index < patches->count; index++)
        power +=
            (double)patches->patches[index].area * vec3_mean(color4_to_vec3(rough->sent[index]));
    return patches->area > 0 ? (float)(power / patches->area) : 0;
}

/* Those that see a patch are, by reciprocity, those that it sees on its own side. Their mean is of
 * roots, so that a few close ones do not hide the rest. Where it sees the sky, the whole scene is
 * its room. A room that is too dark to show needs no more care than one that just shows. */
static void survey_patch(const struct form_factor_row *row, const struct patch_set *patches,
                         const color4 *gathered, float open_radiance, float darkest,
                         struct patch_terms *terms) {
    float root_sum = 0, patch_weight = 0, weight = 0;
    for (const struct form_factor *factor = row->plain; factor < row->plain + row->forward_count;
         factor++) {
        weight += factor->weight;
        if (factor->target >= patches->count)
            continue;
        root_sum += factor->weight * sqrtf(vec3_mean(color4_to_vec3(gathered[factor->target])));
        patch_weight += factor->weight;
    }
    float indoors = weight > 0 ? patch_weight / weight : 0,
          root = root_sum / (patch_weight + 1e-30f);
    terms->viewer_radiance = root * root * sqrtf(indoors);
    terms->room_radiance =
        float_max(terms->viewer_radiance + (1 - indoors) * open_radiance, darkest);
}

void rooms_survey(const struct form_factors *factors, const struct solution *rough,
                  float exposure_gain, struct patch_terms *terms) {
    const struct patch_set *patches = factors->patches;
    float open_radiance =
        mean_radiance(patches, rough) + REFLECTED_SKY_SHARE * vec3_mean(factors->scene->sky);
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t index = 0; index < patches->count; index++) {
        if (!team_owns(factors->team, index))
            continue;
        terms[index].rough_gathered = rough->gathered[index];
        survey_patch(&factors->rows[index], patches, rough->gathered, open_radiance,
                     DARKEST_ROOM / exposure_gain, &terms[index]);
    }
}

/* Against a mean of roots, in which a far place counts for less. The fineness goes by the square of
 * the dimness, as a dim room is also a small part of the area that sets the usual photon. */
void rooms_compare(const struct patch_set *patches, struct patch_terms *terms) {
    double root_sum = 0, area_sum = 1e-300;
    for (uint32_t index = 0; index < patches->count; index++) {
        const struct patch *patch = &patches->patches[index];
        double area = patch->area * caustics_concern(patches, patch);
        root_sum += sqrt(terms[index].room_radiance) * area;
        area_sum += area;
    }
    float usual = (float)pow(root_sum / area_sum, 2);
    for (uint32_t index = 0; index < patches->count; index++)
        terms[index].photon_fineness =
            powf(float_min(usual / terms[index].room_radiance, MOST_DIMNESS) / DIM_ROOM_RATIO, 2);
}
