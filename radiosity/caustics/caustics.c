#include "radiosity/caustics/caustics.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/caustics/photon_tracing.h"

enum { BATCH_SIZE = 1024 };

struct batches {
    struct batch *items;
    size_t count, capacity;
};

static void clear_batches(struct batches *batches) {
    for (size_t index = 0; index < batches->count; index++)
        free(batches->items[index].photons.items);
    free(batches->items);
}

static bool add_batches(struct batches *batches, struct batch batch) {
    uint32_t end = (uint32_t)ceilf(batch.count);
    for (; batch.first < end; batch.first = batch.end) {
        batch.end = end - batch.first < BATCH_SIZE ? end : batch.first + BATCH_SIZE;
        if (!ARRAY_RESERVE(batches->items, batches->capacity, batches->count + 1))
            return false;
        batches->items[batches->count++] = batch;
    }
    return true;
}

static bool has_pilots(const struct casters *casters, uint32_t patch_index) {
    return casters_has_both_sides(
        patch_bsdf(&casters->patches->patches[patch_index], casters->scene));
}

static bool trace_batches(struct caustics *caustics, const struct photon_plan *plan,
                          const struct batches *batches, bool are_pilots) {
    bool has_memory = true;
    uint64_t ray_count = 0;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_memory) reduction(+ : ray_count)
    for (size_t index = 0; index < batches->count; index++) {
        if (are_pilots && !has_pilots(plan->casters, batches->items[index].patch_index))
            continue;
        has_memory = has_memory && photon_batch_trace(plan, &batches->items[index]);
        ray_count += batches->items[index].ray_count;
    }
    caustics->ray_count += ray_count;
    return has_memory;
}

static bool plan_pilots(const struct photon_plan *plan, struct batches *pilots) {
    const struct casters *casters = plan->casters;
    for (uint32_t index = 0; index < 2 * casters->patches->count; index++) {
        struct batch batch = {.patch_index = index / 2,
                              .seed = hash_combine(index, 0),
                              .is_sunlit = index % 2,
                              .count = PILOT_COUNT};
        if ((batch.is_sunlit ? plan->lamps->sun_count : plan->lamps->leaf_count) &&
            casters_include(casters, batch.patch_index) &&
            (!plan->are_virtual || has_pilots(casters, batch.patch_index)) &&
            casters->items[batch.patch_index].count && !add_batches(pilots, batch))
            return false;
    }
    return true;
}

static bool plan_batches(struct caustics *caustics, const struct photon_plan *plan,
                         const struct batches *pilots, struct batches *batches) {
    struct photon_needs needs = {array_create(pilots->count, sizeof *needs.items),
                                 .count = pilots->count};
    if (!needs.items)
        return false;
    for (size_t index = 0; index < pilots->count; index++)
        needs.items[index] = photon_need_of(plan, caustics->finenesses, &pilots->items[index]);

    photon_needs_plan(&needs, caustics->wanted_flux, caustics->most_count);
    if (!plan->are_virtual && !plan->keeps_legs)
        caustics->budget = needs.budget;
    bool has_memory = true;
    for (size_t index = 0; has_memory && index < pilots->count; index++) {
        const struct batch *pilot = &pilots->items[index];
        has_memory =
            add_batches(batches, (struct batch){.patch_index = pilot->patch_index,
                                                .seed = hash_combine(pilot->seed, 1),
                                                .is_sunlit = pilot->is_sunlit,
                                                .count = photon_needs_count(&needs, index)});
    }
    free(needs.items);
    return has_memory;
}

/* Adds them to those that there are. Frees each batch's photons once they are copied. */
static bool join_batches(struct batches *batches, struct photon_list *all) {
    size_t *starts = array_create(batches->count + 1, sizeof *starts);
    if (!starts)
        return false;
    starts[0] = all->count;
    for (size_t index = 0; index < batches->count; index++)
        starts[index + 1] = starts[index] + batches->items[index].photons.count;
    struct photon *items = realloc(all->items, (starts[batches->count] + 1) * sizeof *items);
    if (items) {
        *all = (struct photon_list){.items = items, .count = starts[batches->count]};
#pragma omp parallel for schedule(dynamic, 16)
        for (size_t index = 0; index < batches->count; index++) {
            struct photon_list *part = &batches->items[index].photons;
            if (part->count)
                memcpy(all->items + starts[index], part->items, part->count * sizeof *part->items);
            free(part->items);
            *part = (struct photon_list){0};
        }
    }
    free(starts);
    return items;
}

static bool has_casters(const struct casters *casters) {
    for (uint32_t index = 0; index < casters->patches->count; index++)
        if (casters_include(casters, index))
            return true;
    return false;
}

static bool has_receivers(const struct casters *casters) {
    for (uint32_t index = 0; index < casters->patches->count; index++)
        if (bsdf_scatters_diffusely(patch_bsdf(&casters->patches->patches[index], casters->scene)))
            return true;
    return false;
}

/* A few pilots from each caster tell how many photons it deserves. */
static bool trace_photons(struct caustics *caustics, const struct photon_plan *plan,
                          struct photon_list *photons) {
    struct batches pilots = {0}, batches = {0};
    if (!plan->lamps->node_count || !caustics->most_count || !has_casters(&caustics->casters) ||
        !(plan->keeps_legs || has_receivers(&caustics->casters)))
        return true;
    bool has_memory = casters_update(&caustics->casters) && plan_pilots(plan, &pilots) &&
                      trace_batches(caustics, plan, &pilots, true) &&
                      plan_batches(caustics, plan, &pilots, &batches) &&
                      trace_batches(caustics, plan, &batches, false) &&
                      join_batches(&batches, photons);
    clear_batches(&pilots);
    clear_batches(&batches);
    return has_memory;
}

static bool trace_from_lamps(struct caustics *caustics, const struct lamps *lamps, bool keeps_legs,
                             struct photon_list *photons) {
    struct lamps sources = {0};
    struct photon_plan plan = {&caustics->casters, &sources, lamps->bend_limit,
                               .keeps_legs = keeps_legs};
    bool has_memory = !has_casters(&caustics->casters) ||
                      (lamps_select_photon_sources(lamps, caustics->casters.scene, &sources) &&
                       trace_photons(caustics, &plan, photons));
    lamps_clear(&sources);
    return has_memory;
}

/* Their shadow rays pass no glass that bends at all. */
static bool trace_from_virtual_lights(struct caustics *caustics, const struct lamps *lights,
                                      bool keeps_legs, struct photon_list *photons) {
    const float no_bend = 1e-20f;
    return trace_photons(
        caustics, &(struct photon_plan){&caustics->casters, lights, no_bend, keeps_legs, true},
        photons);
}

static float mean_flux(const struct caustics *caustics) {
    const struct photon_list *photons = &caustics->tree.photons;
    double sum = 0;
    for (size_t index = 0; index < photons->count; index++)
        sum += vec3_mean(photons->items[index].flux) *
               photon_budget_grant(
                   caustics->budget,
                   caustics->finenesses[photons->items[index].point / PATCH_POINT_COUNT]);
    return photons->count ? (float)(sum / (double)photons->count) : 0;
}

static void clear_photons(struct caustics *caustics) {
    photon_tree_clear(&caustics->tree);
    free(caustics->legs.items);
    caustics->legs = (struct photon_list){0};
}

bool caustics_update(struct caustics *caustics, const struct lamps *lamps, float lit_flux) {
    clear_photons(caustics);
    caustics->ray_count = 0;
    caustics->budget = (struct photon_budget){0};
    caustics->wanted_flux =
        FULL_CAUSTIC_SHARE * lit_flux / float_max((float)caustics->most_count, 1);
    return trace_from_lamps(caustics, lamps, false, &caustics->tree.photons);
}

bool caustics_relay(struct caustics *caustics, const struct lamps *virtual_lights) {
    return trace_from_virtual_lights(caustics, virtual_lights, false, &caustics->tree.photons);
}

bool caustics_finish(struct caustics *caustics) {
    caustics->usual_flux = mean_flux(caustics);
    return !caustics->tree.photons.count || photon_tree_build(&caustics->tree);
}

bool caustics_trace_legs(struct caustics *caustics, const struct lamps *lamps,
                         const struct lamps *virtual_lights) {
    return caustics->legs.items ||
           (trace_from_lamps(caustics, lamps, true, &caustics->legs) &&
            trace_from_virtual_lights(caustics, virtual_lights, true, &caustics->legs));
}

void caustics_clear(struct caustics *caustics) {
    clear_photons(caustics);
    casters_clear(&caustics->casters);
}
