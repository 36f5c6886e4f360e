#include "radiosity/elements/receive.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/elements/density.h"
#include "radiosity/elements/gather.h"
#include "radiosity/elements/near_bounce.h"
#include "radiosity/elements/smooth.h"

/* The probes start all over the four cells that meet at the element, short of any wall, so that
 * they find a shadow which falls between elements. */
static void spread_origins(const struct element *element, vec3 center, uint32_t seed,
                           vec3 origins[SHADOW_ORIGIN_COUNT]) {
    float size = element->size;
    vec3 lifted = vec3_add_scaled(center, element->normal, ORIGIN_LIFT * size);
    for (uint32_t index = 0; index < SHADOW_ORIGIN_COUNT; index++) {
        if (index < CENTRAL_ORIGIN_COUNT) {
            origins[index] = center;
            continue;
        }
        struct square_point point = sample_sobol(index, seed);
        vec3 offset = vec3_add_scaled(
            vec3_scale(element->tangents[0], (ORIGIN_SPAN * point.u - ORIGIN_SPAN / 2) * size),
            element->tangents[1], (ORIGIN_SPAN * point.v - ORIGIN_SPAN / 2) * size);
        float wall_share = element->clear_radius > ORIGIN_CLEAR_RADIUS * size
                               ? 0
                               : element_wall_share(element, offset);
        origins[index] = vec3_add_scaled(
            lifted, offset, wall_share > ORIGIN_WALL_SHARE ? ORIGIN_WALL_SHARE / wall_share : 1);
    }
}

static struct irradiance receive_lamps(const struct lighting *lighting,
                                       const struct element *element, const struct lamps *lamps,
                                       struct direct_query query, uint64_t *ray_count) {
    vec3 origins[SHADOW_ORIGIN_COUNT];
    query.position = vec3_add_scaled(element->position, element->normal, element->offset);
    query.normal = element->shading_normal;
    query.terminator = (struct terminator){element->normal, element->terminator_height, false};
    query.origins = origins;
    query.origin_count = SHADOW_ORIGIN_COUNT;
    query.is_timed = !element->name.space;
    query.cell_size = element->size;
    query.seed = element_seed(&element->name);
    spread_origins(element, query.position, query.seed, origins);
    return direct_light(lighting->scene, lamps, &query, ray_count);
}

static struct irradiance receive_direct(struct lighting_reader *reader, struct element *element) {
    const struct lighting *lighting = reader->lighting;
    element->ambient = mean_irradiance(lighting->solution.gathered[element->patch]);
    struct direct_query query = {.other_irradiance = element->ambient,
                                 .expected_irradiance = mean_irradiance(
                                     lighting->sources.terms[element->patch].lamp_radiance),
                                 .settings = lighting->settings.element_shadows,
                                 .openings = &lighting->patches->openings};
    return receive_lamps(lighting, element, &lighting->sources.lamps, query,
                         &reader->statistics.ray_count[STAGE_SHADOWS]);
}

/* The virtual lights' error is already a share of the sum. */
static struct irradiance add_virtual_lights(struct irradiance gathered,
                                            struct irradiance virtual_lights) {
    vec3 sum = vec3_add(gathered.value, virtual_lights.value);
    float share = vec3_mean(sum) > 0 ? vec3_mean(virtual_lights.value) / vec3_mean(sum) : 0;
    return (struct irradiance){sum,
                               vec3_blend(gathered.tilt, virtual_lights.tilt, share),
                               gathered.slant + (virtual_lights.slant - gathered.slant) * share,
                               gathered.error * (1 - share) + virtual_lights.error,
                               gathered.noise +
                                   VIRTUAL_LIGHT_NOISE * vec3_mean(virtual_lights.value),
                               color_share_of(irradiance_direct_part(&gathered), sum)};
}

/* By the light of `lighting`, which may be another than that to which the element belongs. */
static struct irradiance receive_gathered(struct lighting_reader *reader,
                                          const struct lighting *lighting, struct element *element,
                                          struct gather_settings settings) {
    struct surface surface = element_surface(element);
    uint32_t seed = element_seed(&element->name);
    struct hemicube hemicube = {
        .scene = lighting->scene,
        .patches = lighting->patches,
        .frame = hemicube_frame(&surface, element_space_frame(lighting->scene, element->name.space),
                                seed),
        .seed = seed,
        .sees_points = lighting->changes_over_time || lighting->is_of_still_set ||
                       lighting->sources.lamps.node_count,
        .memo = lighting->changes_over_time && !element->name.space ? &element->memo : NULL,
        .budget = &reader->lighting->budget,
        .ray_count = &reader->statistics.ray_count[STAGE_ELEMENTS]};
    opening_view_find(&hemicube.openings, &lighting->patches->openings, &hemicube.frame,
                      LARGEST_GATHERED_OPENING);
    const struct patch_terms *terms = &lighting->sources.terms[element->patch];
    float ambient_radiance = vec3_mean(color4_to_vec3(lighting->solution.gathered[element->patch]));
    bool takes_near = hemicube.sees_points && lighting->sources.virtual_lights.node_count;
    struct gather_query query = {
        .sent = lighting->solution.sent,
        .glazes = sources_glazes(&lighting->sources),
        .terms = lighting->settings.tells_direct ? lighting->sources.terms : NULL,
        .near_sources = takes_near ? &lighting->sources : NULL,
        .near_reach = near_bounce_reach(lighting->patches, hemicube.frame.translation),
        .settings = settings,
        .cell_size = element->size,
        .viewing = &lighting->viewing,
        .reflectance = vec3_mean(color4_to_vec3(terms->reflectance)),
        .other_irradiance =
            ASSURED_DIRECT_SHARE * mean_irradiance(terms->lamp_radiance + terms->landed_radiance +
                                                   terms->virtual_light_radiance),
        .patch_radiance =
            lighting->settings.light == LIGHT_ALL
                ? ambient_radiance - vec3_mean(color4_to_vec3(terms->virtual_light_radiance))
                : 0,
        .guide = guide_from_lobes(&lighting->guide_lobes[element->patch], &hemicube)};
    reader->statistics.element_count++;
    struct irradiance gathered = gather_light(&hemicube, &query);
    if (!lighting->sources.virtual_lights.node_count)
        return gathered;
    struct direct_query virtual_light_query = {.other_irradiance = vec3_mean(gathered.value),
                                               .near_reach = takes_near ? query.near_reach : 0,
                                               .settings = settings.virtual_light_shadows};
    return add_virtual_lights(gathered,
                              receive_lamps(lighting, element, &lighting->sources.virtual_lights,
                                            virtual_light_query, hemicube.ray_count));
}

/* Cells far smaller than the patches lie along edges, where contrast hides their noise. One that
 * is large in the picture gathers again, with care. */
static struct gather_settings quick_settings(const struct lighting *lighting,
                                             const struct element *element) {
    struct gather_settings settings = lighting->settings.quick_gather;
    float smallness =
        SMALL_CELL_SHARE * near_bounce_reach(lighting->patches, element->position) / element->size;
    settings.noise_fraction *= float_clamp(smallness, 1, SMALL_CELL_MOST_NOISE);
    return settings;
}

static struct irradiance receive_photons(struct lighting_reader *reader,
                                         const struct lighting *lighting,
                                         const struct element *element, float *pooled_area) {
    *pooled_area = 0;
    return lighting->sources.caustics.tree.photons.count
               ? density_at_element(&lighting->sources.caustics, element,
                                    mean_irradiance(lighting->solution.gathered[element->patch]),
                                    pooled_area, &reader->statistics.ray_count[STAGE_ELEMENTS])
               : (struct irradiance){0};
}

void element_work_out(struct lighting_reader *reader, struct element *element,
                      enum element_part part) {
    const struct lighting *lighting = reader->lighting;
    atomic_store_explicit(&element->has_news, true, memory_order_relaxed);
    if (part == PART_SMOOTH) {
        *element_light(element, part) = smooth_light(reader, element);
        return;
    }
    /* Shadow rays start short of the walls, and photons count only there. */
    if (part == PART_DIRECT || part == PART_CAUSTIC ||
        (part > PART_DIRECT && lighting->sources.virtual_lights.node_count))
        element_need(reader, element, PART_HORIZON);
    /* Both gathers use the memo, and this order gives it to one thread at a time. */
    if (part == PART_CAREFUL)
        element_need(reader, element, PART_QUICK);
    enum stage stage = part == PART_DIRECT ? STAGE_SHADOWS : STAGE_ELEMENTS;
    double start = statistics_clock();
    if (part == PART_SITE)
        reader->statistics.ray_count[stage] +=
            element_place(element, lighting->scene, lighting->patches);
    else if (part == PART_HORIZON)
        reader->statistics.ray_count[stage] += element_survey(element, lighting->scene);
    else if (part == PART_QUICK)
        *element_light(element, part) =
            receive_gathered(reader, lighting, element, quick_settings(lighting, element));
    else if (part == PART_CAREFUL)
        *element_light(element, part) =
            receive_gathered(reader, lighting, element, lighting->settings.careful_gather);
    else if (part == PART_CAUSTIC)
        *element_light(element, part) =
            receive_photons(reader, lighting, element, &element->pooled_area);
    else
        *element_light(element, part) = receive_direct(reader, element);
    reader->statistics.seconds[stage] += statistics_clock() - start;
}

/* A difference within the photons' noise is shrunk toward none, as by Wiener's filter. */
static vec3 thrown_change(const struct irradiance *before, const struct irradiance *after) {
    vec3 difference = vec3_subtract(after->value, before->value);
    float square = vec3_dot(difference, difference) / 3,
          variance =
              before->noise * vec3_mean(before->value) + after->noise * vec3_mean(after->value);
    return vec3_scale(difference, square / (square + variance + 1e-30f));
}

void element_work_out_change(struct lighting_reader *reader, const struct lighting *now,
                             struct element *element) {
    element_need(reader, element, PART_CAUSTIC);
    double start = statistics_clock();
    struct element_change *change = &element->change;
    if (!change->has_before) {
        struct irradiance before =
            receive_gathered(reader, reader->lighting, element, now->settings.change_gather);
        *change =
            (struct element_change){before.value, .before_error = before.error, .has_before = true};
    }
    struct irradiance after = receive_gathered(reader, now, element, now->settings.change_gather),
                      photons = receive_photons(reader, now, element, &(float){0});
    change->added = vec3_subtract(after.value, change->before);
    change->thrown = thrown_change(element_light(element, PART_CAUSTIC), &photons);
    change->cover = mover_bounds_cover(&now->movers, element->position);
    change->error = fabsf(after.error - change->before_error);
    reader->statistics.seconds[STAGE_ELEMENTS] += statistics_clock() - start;
}
