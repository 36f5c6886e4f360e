#include "radiosity/relight.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/lighting.h"
#include "radiosity/solve/direct_share.h"
#include "radiosity/solve/glazes.h"

static bool light_patches(struct lighting *lighting, struct statistics *statistics) {
    if (!sources_update(&lighting->sources))
        return false;
    statistics->ray_count[STAGE_LAMPS] += lighting->sources.ray_count;
    lighting->sources.ray_count = 0;
    return true;
}

static bool update_form_factors(struct lighting *lighting, struct statistics *statistics) {
    if (!form_factors_update(&lighting->factors))
        return false;
    statistics->ray_count[STAGE_FORM_FACTORS] += lighting->factors.ray_count;
    statistics->form_factor_count = lighting->factors.entry_count;
    return true;
}

static bool refine_sources(struct lighting *lighting, struct statistics *statistics) {
    struct solver_input input = {&lighting->factors, lighting->sources.terms, ROUGH_SOLVE_RESIDUAL};
    if (!solver_run(&input, &lighting->solution) ||
        !sources_add_photons(&lighting->sources, &lighting->factors, &lighting->solution) ||
        (lighting->sources.caustics.tree.photons.count &&
         !solver_run(&input, &lighting->solution)) ||
        !sources_find_spots(&lighting->sources, &lighting->factors, &lighting->solution) ||
        !solver_run(&input, &lighting->solution) ||
        !sources_add_virtual_lights(&lighting->sources, &lighting->factors, &lighting->solution))
        return false;
    statistics->ray_count[STAGE_LAMPS] += lighting->sources.ray_count;
    return true;
}

static void find_guide_lobes(struct lighting *lighting) {
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t index = 0; index < lighting->patches->count; index++)
        if (team_owns(&lighting->team, index))
            lighting->guide_lobes[index] =
                guide_lobes_from_row(&lighting->factors.rows[index], lighting->solution.sent,
                                     vec3_mean(color4_to_vec3(lighting->solution.gathered[index])));
    team_share_patches(&lighting->team, lighting->guide_lobes, sizeof *lighting->guide_lobes,
                       lighting->patches->count);
}

static bool pool_guide_lobes(struct lighting *lighting) {
    struct guide_lobes *pooled = array_create(lighting->patches->count, sizeof *pooled);
    if (!pooled)
        return false;
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t index = 0; index < lighting->patches->count; index++)
        pooled[index] =
            guide_lobes_around(lighting->patches, lighting->scene, lighting->guide_lobes, index);
    free(lighting->guide_lobes);
    lighting->guide_lobes = pooled;
    return true;
}

static void find_opening_radiances(struct lighting *lighting) {
    const struct openings *openings = &lighting->patches->openings;
    for (uint32_t index = 0; index < openings->count; index++)
        lighting->opening_radiances[index] = guide_opening_radiance(
            lighting->patches, lighting->scene, &openings->items[index], lighting->solution.sent);
}

static bool solve(struct lighting *lighting, struct statistics *statistics) {
    struct solver_input input = {&lighting->factors, lighting->sources.terms,
                                 lighting->settings.residual_fraction};
    if (!solver_run(&input, &lighting->solution))
        return false;
    sources_finish(&lighting->sources, &lighting->solution);
    if (lighting->settings.tells_direct)
        direct_share_find(&lighting->sources, &lighting->factors, &lighting->solution);
    if (lighting->settings.light == LIGHT_BOUNCED)
        sources_remove_direct(&lighting->sources, &lighting->solution);
    glazes_find(&lighting->sources, &lighting->factors, &lighting->solution);
    find_opening_radiances(lighting);
    find_guide_lobes(lighting);
    if (!pool_guide_lobes(lighting))
        return false;
    statistics->solve_count++;
    statistics->sweep_count += lighting->solution.sweep_count;
    statistics->residual = fmax(statistics->residual, lighting->solution.residual);
    return true;
}

static bool run_stage(struct lighting *lighting, struct statistics *statistics, enum stage stage,
                      bool (*work)(struct lighting *, struct statistics *)) {
    double start = statistics_clock();
    bool has_memory = work(lighting, statistics);
    statistics->seconds[stage] += statistics_clock() - start;
    return has_memory;
}

static bool has_nothing_to_gather(const struct lighting *lighting) {
    return lighting->settings.light == LIGHT_DIRECT && vec3_largest(lighting->scene->sky) <= 0 &&
           !lighting->sources.lamps.kinds.has_broad;
}

bool relight(struct lighting *lighting, struct statistics *statistics) {
    if (!run_stage(lighting, statistics, STAGE_LAMPS, light_patches))
        return false;
    lighting->gathers_nothing = has_nothing_to_gather(lighting);
    if (lighting->gathers_nothing) {
        memset(lighting->solution.gathered, 0, lighting->patches->count * sizeof(color4));
        lighting->solution.is_steady = true;
        return true;
    }
    if (lighting->factors_version != lighting->scene->shape_version &&
        !run_stage(lighting, statistics, STAGE_FORM_FACTORS, update_form_factors))
        return false;
    lighting->factors_version = lighting->scene->shape_version;
    return (!sources_need_refining(&lighting->sources) ||
            run_stage(lighting, statistics, STAGE_LAMPS, refine_sources)) &&
           run_stage(lighting, statistics, STAGE_SOLVE, solve);
}

bool lighting_accept_solution(struct lighting *lighting) {
    if (!sources_find_lamps(&lighting->sources))
        return false;
    glazes_note_any(&lighting->sources);
    find_opening_radiances(lighting);
    lighting->gathers_nothing = has_nothing_to_gather(lighting);
    lighting->light_version = lighting->scene->light_version;
    return true;
}
