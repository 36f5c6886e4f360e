#include "radiosity/caustics/photon_budget.h"

#include "radiosity/base/tolerances.h"

/* Noise is least when counts follow the root mean square of what a photon brings. */
static float landed_flux(const struct batch *pilots) {
    double square_sum = 0;
    for (size_t index = 0; index < pilots->photons.count; index++)
        square_sum += pow(vec3_mean(pilots->photons.items[index].flux), 2);
    return (float)sqrt(square_sum * pilots->count);
}

/* Where its pilots land, or else where it stands. */
static float fineness_of(const struct photon_plan *plan, const float *finenesses,
                         const struct batch *pilots) {
    double sum = 0, flux_sum = 0;
    for (size_t index = 0; index < pilots->photons.count && !plan->keeps_legs; index++) {
        const struct photon *photon = &pilots->photons.items[index];
        sum += vec3_mean(photon->flux) * finenesses[photon->point / PATCH_POINT_COUNT];
        flux_sum += vec3_mean(photon->flux);
    }
    return flux_sum > 0 ? (float)(sum / flux_sum) : finenesses[pilots->patch_index];
}

struct photon_need photon_need_of(const struct photon_plan *plan, const float *finenesses,
                                  const struct batch *pilots) {
    const struct casters *casters = plan->casters;
    const struct patch *patch = &casters->patches->patches[pilots->patch_index];
    const struct bsdf *bsdf = patch_bsdf(patch, casters->scene);
    float flux = casters_has_both_sides(bsdf)
                     ? float_max(landed_flux(pilots), PILOT_MISSED_SHARE * pilots->open_flux)
                     : COAT_PHOTON_SHARE * casters->coat_fluxes[pilots->patch_index],
          thinning = bsdf->glass > 0 ? FROSTED_PHOTON_THINNING : ROUGH_PHOTON_THINNING;
    return (struct photon_need){flux * caustics_concern(casters->patches, patch) /
                                    (1 + thinning * bsdf->roughness),
                                fineness_of(plan, finenesses, pilots)};
}

static double total_demand(const struct photon_needs *needs, struct photon_budget budget) {
    double total = 0;
    for (const struct photon_need *need = needs->items; need < needs->items + needs->count; need++)
        total += (double)need->demand * photon_budget_grant(budget, need->fineness);
    return total;
}

/* A sunlit street would take all the photons from the room that looks onto it. So the extra ones
 * may be up to half of all. */
void photon_needs_plan(struct photon_needs *needs, float wanted_flux, uint32_t most_count) {
    double wanted = fmax(wanted_flux, 1e-300),
           plain = total_demand(needs, (struct photon_budget){0}),
           flux = fmax(wanted, plain / most_count);
    needs->budget = (struct photon_budget){(float)fmin(flux / wanted, MOST_PHOTON_SHORTAGE), 1};
    double extra = total_demand(needs, needs->budget) - plain;
    needs->budget.extra_share = extra > most_count * flux ? (float)(most_count * flux / extra) : 1;
    needs->flux = fmax(flux, (plain + needs->budget.extra_share * extra) / most_count);
}

float photon_needs_count(const struct photon_needs *needs, size_t index) {
    const struct photon_need *need = &needs->items[index];
    return (float)fmax((double)need->demand * photon_budget_grant(needs->budget, need->fineness) /
                           needs->flux,
                       LEAST_PHOTON_COUNT);
}
