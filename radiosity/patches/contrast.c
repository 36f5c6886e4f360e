#include "radiosity/patches/contrast.h"

#include <stdlib.h>

#include "geometry/base/sampling.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/lights/direct.h"

enum { POINT_COUNT = 8, SKY_RAY_COUNT = 8 };

/* Every point looks the same ways, so that points in the open agree exactly. */
static void add_sky(const struct scene *scene, const struct surface surfaces[POINT_COUNT],
                    float sky_shares[POINT_COUNT]) {
    for (uint32_t first = 0; first < SKY_RAY_COUNT; first += PACKET_SIZE / POINT_COUNT) {
        struct packet packet;
        packet_clear(&packet);
        for (int lane = 0; lane < PACKET_SIZE; lane++) {
            const struct surface *surface = &surfaces[lane % POINT_COUNT];
            struct square_point point =
                sample_lattice(first + (uint32_t)lane / POINT_COUNT, SKY_RAY_COUNT, 1u << 31);
            struct affine frame =
                affine_about(surface_ray_origin(surface, surface->normal), surface->normal);
            vec3 direction = sample_cosine(point);
            packet_set_ray(&packet, lane, frame.translation, affine_direction(&frame, direction),
                           RAY_FOREVER);
        }
        float passed[PACKET_SIZE];
        rays_transmit(scene, &packet, false, passed);
        for (int lane = 0; lane < PACKET_SIZE; lane++)
            sky_shares[lane % POINT_COUNT] += passed[lane] / SKY_RAY_COUNT;
    }
}

static bool has_sun(const struct scene *scene) {
    for (uint32_t index = 0; index < scene->point_light_count; index++)
        if (scene->point_lights[index].is_sun)
            return true;
    return false;
}

static float emitted_irradiance(const struct scene *scene, const struct lamps *emitters,
                                const struct surface *surface) {
    vec3 origin = surface_ray_origin(surface, surface->normal);
    struct direct_query query = {.position = origin,
                                 .normal = surface->normal,
                                 .origins = &origin,
                                 .origin_count = 1,
                                 .settings = {.probe_ray_count = CONTRAST_PROBE_COUNT,
                                              .most_lamp_count = CONTRAST_LAMP_COUNT}};
    uint64_t ray_count = 0;
    return vec3_mean(direct_light(scene, emitters, &query, &ray_count).value);
}

/* In itself, and by enough to matter to its neighbours. */
static bool is_uneven(const float lights[POINT_COUNT], float area_share, float typical) {
    float mean = 0, variance = 0;
    for (int index = 0; index < POINT_COUNT; index++)
        mean += lights[index] / POINT_COUNT;
    for (int index = 0; index < POINT_COUNT; index++)
        variance += (lights[index] - mean) * (lights[index] - mean) / POINT_COUNT;
    return sqrtf(variance) > CONTRAST_TO_OWN * mean &&
           sqrtf(variance * area_share) > CONTRAST_TO_TYPICAL * typical;
}

bool contrast_prepare(struct contrast *contrast, const struct scene *scene, double surface_area) {
    struct lamps *lamps = &contrast->emitters;
    struct lamp_leaves leaves = {0};
    bool has_memory = lamps_build(lamps, scene, surface_area);
    for (size_t index = 0; has_memory && index < lamps->node_count; index++) {
        const struct lamp *lamp = &lamps->nodes[index];
        if (lamp->shape != LAMP_CLUSTER && !lamp_is_unseen(lamp))
            has_memory = lamp_leaves_add(&leaves, *lamp, vec3_all(1), lamp->area);
    }
    has_memory = has_memory && lamps_build_from_leaves(lamps, scene, &leaves, 0);
    free(leaves.items);
    if (has_memory && lamps->node_count)
        contrast->typical_irradiance = (float)(PI * lamps->nodes->power / surface_area);
    return has_memory;
}

bool contrast_is_high(const struct contrast *contrast, const struct scene *scene,
                      const struct patch *patch, float area_share) {
    struct surface surfaces[POINT_COUNT];
    float emitted[POINT_COUNT] = {0}, sky_shares[POINT_COUNT] = {0};
    for (uint32_t index = 0; index < POINT_COUNT; index++) {
        surfaces[index] = patch_surface(patch, scene, index * (PATCH_POINT_COUNT / POINT_COUNT));
        if (contrast->emitters.node_count)
            emitted[index] = emitted_irradiance(scene, &contrast->emitters, &surfaces[index]);
    }
    if (is_uneven(emitted, area_share, contrast->typical_irradiance))
        return true;
    if (vec3_largest(scene->sky) > 0)
        add_sky(scene, surfaces, sky_shares);
    return is_uneven(sky_shares, area_share, has_sun(scene) ? SUNLIT_SKY_SHARE : INDOOR_SKY_SHARE);
}
