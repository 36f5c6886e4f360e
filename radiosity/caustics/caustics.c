#include "radiosity/caustics/caustics.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/caustics/flight.h"

/* Caustics with this share of all the lamps' light get the most photons; fainter ones get fewer. */
#define FULL_SHARE 0.02f
/* Scouts that find only shadow, or only sky, may have missed this much of a caster. */
#define MISSED_SHARE 0.04f

enum { SCOUT_COUNT = 32, LEAST_COUNT = 4, VOLLEY_SIZE = 1024 };

struct volleys {
    struct volley *items;
    size_t count, capacity;
};

static void clear_volleys(struct volleys *volleys) {
    for (size_t index = 0; index < volleys->count; index++)
        free(volleys->items[index].photons.items);
    free(volleys->items);
}

static bool add_volleys(struct volleys *volleys, struct volley volley) {
    uint32_t end = (uint32_t)ceilf(volley.count);
    for (; volley.first < end; volley.first = volley.end) {
        volley.end = end - volley.first < VOLLEY_SIZE ? end : volley.first + VOLLEY_SIZE;
        if (!ARRAY_RESERVE(volleys->items, volleys->capacity, volleys->count + 1))
            return false;
        volleys->items[volleys->count++] = volley;
    }
    return true;
}

static bool trace_volleys(struct caustics *caustics, const struct flight_plan *plan,
                          const struct volleys *volleys) {
    bool has_memory = true;
    uint64_t ray_count = 0;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_memory) reduction(+ : ray_count)
    for (size_t index = 0; index < volleys->count; index++) {
        has_memory = has_memory && flight_trace(plan, &volleys->items[index]);
        ray_count += volleys->items[index].ray_count;
    }
    caustics->ray_count += ray_count;
    return has_memory;
}

static bool plan_scouts(const struct flight_plan *plan, struct volleys *scouts) {
    const struct casters *casters = plan->casters;
    for (uint32_t index = 0; index < 2 * casters->patches->count; index++) {
        struct volley volley = {.patch_index = index / 2,
                                .seed = hash_combine(index, 0),
                                .is_sunlit = index % 2,
                                .count = SCOUT_COUNT};
        if ((volley.is_sunlit ? plan->lamps->sun_count : plan->lamps->leaf_count) &&
            casters_include(casters, volley.patch_index) &&
            casters->items[volley.patch_index].count && !add_volleys(scouts, volley))
            return false;
    }
    return true;
}

/* Noise is least when counts follow the root mean square of what a photon brings. The light from a
 * rough surface has no fine detail, so fewer will do. */
static float demand_of(const struct casters *casters, const struct volley *scouts) {
    const struct patch *patch = &casters->patches->patches[scouts->patch_index];
    double square_sum = 0;
    for (size_t index = 0; index < scouts->photons.count; index++)
        square_sum += pow(vec3_mean(scouts->photons.items[index].flux), 2);
    return float_max((float)sqrt(square_sum * SCOUT_COUNT), MISSED_SHARE * scouts->open_flux) *
           caustics_concern(casters->patches, patch) /
           (1 + 40 * patch_finish(patch, casters->scene)->roughness);
}

static bool plan_volleys(const struct caustics *caustics, const struct volleys *scouts,
                         struct volleys *volleys) {
    double total = 0;
    for (size_t index = 0; index < scouts->count; index++)
        total += demand_of(&caustics->casters, &scouts->items[index]);
    double flux = fmax(fmax(caustics->wanted_flux, total / caustics->most_count), 1e-300);
    for (size_t index = 0; index < scouts->count; index++) {
        const struct volley *scout = &scouts->items[index];
        struct volley volley = {
            .patch_index = scout->patch_index,
            .seed = hash_combine(scout->seed, 1),
            .is_sunlit = scout->is_sunlit,
            .count = (float)fmax(demand_of(&caustics->casters, scout) / flux, LEAST_COUNT)};
        if (!add_volleys(volleys, volley))
            return false;
    }
    return true;
}

/* Frees each volley's photons once they are copied. */
static bool join_volleys(struct volleys *volleys, struct photon_list *all) {
    size_t *starts = array_create(volleys->count + 1, sizeof *starts);
    for (size_t index = 0; starts && index < volleys->count; index++)
        starts[index + 1] = starts[index] + volleys->items[index].photons.count;
    all->items = starts ? array_create(starts[volleys->count], sizeof *all->items) : NULL;
    if (all->items) {
        all->count = starts[volleys->count];
#pragma omp parallel for schedule(dynamic, 16)
        for (size_t index = 0; index < volleys->count; index++) {
            struct photon_list *part = &volleys->items[index].photons;
            if (part->count)
                memcpy(all->items + starts[index], part->items, part->count * sizeof *part->items);
            free(part->items);
            *part = (struct photon_list){0};
        }
    }
    free(starts);
    return all->items;
}

/* A few scouts from each caster tell how many photons it deserves. */
static bool trace_photons(struct caustics *caustics, const struct lamps *lamps, bool keeps_legs,
                          struct photon_list *photons) {
    struct lamps sources = {0};
    struct volleys scouts = {0}, volleys = {0};
    struct flight_plan plan = {&caustics->casters, &sources, lamps->bend_limit, keeps_legs};
    if (!caustics->casters.scene->has_specular || !caustics->most_count)
        return true;
    bool has_memory =
        lamps_select_photon_sources(lamps, caustics->casters.scene, &sources) &&
        (!sources.node_count ||
         (casters_update(&caustics->casters) && plan_scouts(&plan, &scouts) &&
          trace_volleys(caustics, &plan, &scouts) && plan_volleys(caustics, &scouts, &volleys) &&
          trace_volleys(caustics, &plan, &volleys) && join_volleys(&volleys, photons)));
    clear_volleys(&scouts);
    clear_volleys(&volleys);
    lamps_clear(&sources);
    return has_memory;
}

static float mean_flux(const struct photon_list *photons) {
    double sum = 0;
    for (size_t index = 0; index < photons->count; index++)
        sum += vec3_mean(photons->items[index].flux);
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
    caustics->wanted_flux = FULL_SHARE * lit_flux / float_max((float)caustics->most_count, 1);
    if (!trace_photons(caustics, lamps, false, &caustics->tree.photons))
        return false;
    caustics->usual_flux = mean_flux(&caustics->tree.photons);
    return !caustics->tree.photons.count || photon_tree_build(&caustics->tree);
}

bool caustics_trace_legs(struct caustics *caustics, const struct lamps *lamps) {
    return caustics->legs.items || trace_photons(caustics, lamps, true, &caustics->legs);
}

void caustics_clear(struct caustics *caustics) {
    clear_photons(caustics);
    casters_clear(&caustics->casters);
}
