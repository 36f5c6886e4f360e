#include "radiosity/elements/near_bounce.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/solve/virtual_lights.h"

float near_bounce_reach(const struct patch_set *patches, vec3 position) {
    const struct sizing *sizing = &patches->sizing;
    if (FOCUSED_NEAR_RATIO * sizing->smallest_size >= sizing->patch_size)
        return patches->near_distance;
    return patches->near_distance *
           float_min(FOCUSED_NEAR_RATIO * sizing_at(sizing, position, 0) / sizing->patch_size, 1);
}

/* The point of a patch on which a cell ends, counted over all patches. */
static uint32_t point_of_target(const struct patch_set *patches, uint32_t target) {
    return target - target_point(patches, 0, 0);
}

static unsigned near_cells(const struct sources *sources, const struct block *block, float reach) {
    const struct patch_set *patches = sources->patches;
    unsigned cells = 0;
    for (int cell = 0; cell < PACKET_SIZE; cell++) {
        if (block->packet.distance[cell] >= reach ||
            block->targets[cell] < target_point(patches, 0, 0))
            continue;
        uint32_t patch = point_of_target(patches, block->targets[cell]) / PATCH_POINT_COUNT;
        cells |= (unsigned)(vec3_mean(color4_to_vec3(sources->terms[patch].virtual_light)) > 0)
                 << cell;
    }
    return cells;
}

/* E / pi from the lamps, by a single shadow ray. */
static color4 lamp_radiance(const struct sources *sources, const struct hemicube *hemicube,
                            const struct packet *packet, int cell, color4 thrown_share) {
    struct surface surface = rays_surface(sources->scene, packet, cell);
    vec3 origin = surface_ray_origin(&surface, surface.normal);
    struct lamp_parts parts = {0};
    struct direct_query query = {
        .position = origin,
        .normal = surface.normal,
        .origins = &origin,
        .origin_count = 1,
        .parts = &parts,
        .seed = hash_combine(hemicube->seed, (uint32_t)cell),
        .settings = {.probe_ray_count = 1, .most_lamp_count = sources->shadows.most_lamp_count}};
    vec3 all = direct_light(sources->scene, &sources->lamps, &query, hemicube->ray_count).value;
    return color4_from(radiance_from_irradiance(all)) -
           thrown_share * color4_from(radiance_from_irradiance(parts.small_irradiance));
}

/* A remembered cell has only its distance, so the rays are cast again. */
void near_bounce_add(const struct sources *sources, const struct hemicube *hemicube, float reach,
                     const struct block *block, color4 colors[PACKET_SIZE]) {
    unsigned cells = near_cells(sources, block, reach);
    if (!cells)
        return;
    struct packet packet;
    packet_clear(&packet);
    for (unsigned rest = cells; rest; rest &= rest - 1)
        packet_set_ray(&packet, __builtin_ctz(rest),
                       packet_origin(&block->packet, __builtin_ctz(rest)),
                       packet_direction(&block->packet, __builtin_ctz(rest)), reach);
    rays_intersect(sources->scene, &packet);
    *hemicube->ray_count += (uint64_t)__builtin_popcount(cells);
    for (; cells; cells &= cells - 1) {
        int cell = __builtin_ctz(cells);
        uint32_t place = point_of_target(sources->patches, block->targets[cell]),
                 patch = place / PATCH_POINT_COUNT, point = place % PATCH_POINT_COUNT;
        const struct patch_terms *terms = &sources->terms[patch];
        color4 change = virtual_light_of_point(sources, patch, point);
        if (packet.instance[cell] != NO_INSTANCE &&
            patch_bsdf(&sources->patches->patches[patch], sources->scene)->translucent <= 0)
            change += terms->reflectance *
                      (lamp_radiance(sources, hemicube, &packet, cell, terms->thrown_share) +
                       terms->lamp_photon_radiance - sources_points(sources, patch)[point]);
        change[3] = 0;
        colors[cell] += change * (1 - direct_far_share(block->packet.distance[cell], reach));
    }
}
