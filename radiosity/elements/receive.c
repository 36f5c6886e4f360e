#include "radiosity/elements/receive.h"

#include "radiosity/elements/gather.h"

enum { ORIGIN_COUNT = 32, CENTRAL_ORIGIN_COUNT = 4 };

static struct irradiance gather(struct lighting_reader *reader, struct element *element,
                                struct gather_settings settings) {
    struct lighting *lighting = reader->lighting;
    struct surface surface = element_surface(element);
    uint32_t seed = element_seed(&element->name);
    struct hemicube hemicube = {
        .scene = lighting->scene,
        .patches = lighting->patches,
        .frame = hemicube_frame(&surface, element_space_frame(lighting->scene, element->name.space),
                                seed),
        .seed = seed,
        .sees_points = lighting->changes_over_time || lighting->lamps.node_count,
        .memo = lighting->changes_over_time && !element->name.space ? &element->memo : NULL,
        .budget = &lighting->budget,
        .ray_count = &reader->statistics.ray_count[STAGE_ELEMENTS]};
    const struct patch_terms *terms = &lighting->terms[element->patch];
    /* Only a part of the patch's direct light is counted on, as the element may be in its shade. */
    struct gather_query query = {
        lighting->solution.sent,
        settings,
        element_cell_size(element->name.level),
        vec3_mean(color4_to_vec3(terms->reflectance)),
        0.3f * vec3_mean(irradiance_from_radiance(color4_to_vec3(terms->lamp_radiance))),
        guide_from_row(&lighting->factors.rows[element->patch], lighting->solution.sent,
                       vec3_mean(color4_to_vec3(lighting->solution.gathered[element->patch])),
                       &hemicube.frame)};
    reader->statistics.element_count++;
    return gather_light(&hemicube, &query);
}

/* The probes start all over the four cells that meet at the element, short of any wall, so that
 * they find a shadow which falls between elements. */
static void spread_origins(const struct element *element, vec3 center, uint32_t seed,
                           vec3 origins[ORIGIN_COUNT]) {
    float size = element_cell_size(element->name.level);
    vec3 lifted = vec3_add_scaled(center, element->normal, 0.02f * size);
    for (uint32_t index = 0; index < ORIGIN_COUNT; index++) {
        if (index < CENTRAL_ORIGIN_COUNT) {
            origins[index] = center;
            continue;
        }
        struct square_point point = sample_sobol(index, seed);
        vec3 offset =
            vec3_add_scaled(vec3_scale(element->tangents[0], (1.6f * point.u - 0.8f) * size),
                            element->tangents[1], (1.6f * point.v - 0.8f) * size);
        float wall_share =
            element->clear_radius > 1.3f * size ? 0 : element_wall_share(element, offset);
        origins[index] = vec3_add_scaled(lifted, offset, wall_share > 0.9f ? 0.9f / wall_share : 1);
    }
}

static void receive_direct(struct lighting_reader *reader, struct element *element) {
    const struct lighting *lighting = reader->lighting;
    vec3 origins[ORIGIN_COUNT];
    struct direct_query query = {
        .position = vec3_add_scaled(element->position, element->normal, element->offset),
        .normal = element->shading_normal,
        .origins = origins,
        .origin_count = ORIGIN_COUNT,
        .cell_size = element_cell_size(element->name.level),
        .other_irradiance = vec3_mean(
            irradiance_from_radiance(color4_to_vec3(lighting->solution.gathered[element->patch]))),
        .seed = element_seed(&element->name),
        .settings = lighting->settings.element_shadows};
    spread_origins(element, query.position, query.seed, origins);
    element->ambient = query.other_irradiance;
    element->direct = direct_light(lighting->scene, &lighting->lamps, &query,
                                   &reader->statistics.ray_count[STAGE_SHADOWS]);
}

void element_work_out(struct lighting_reader *reader, struct element *element,
                      enum element_part part) {
    const struct lighting *lighting = reader->lighting;
    enum stage stage = part == PART_DIRECT ? STAGE_SHADOWS : STAGE_ELEMENTS;
    double start = statistics_clock();
    if (part == PART_SITE)
        reader->statistics.ray_count[stage] +=
            element_place(element, lighting->scene, lighting->patches);
    else if (part == PART_OUTLOOK)
        reader->statistics.ray_count[stage] += element_survey(element, lighting->scene);
    else if (part == PART_QUICK)
        element->quick = gather(reader, element, lighting->settings.quick_gather);
    else if (part == PART_CAREFUL)
        element->careful = gather(reader, element, lighting->settings.careful_gather);
    else
        receive_direct(reader, element);
    reader->statistics.seconds[stage] += statistics_clock() - start;
}
