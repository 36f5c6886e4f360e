#include "radiosity/patches/contrast.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/lights/direct.h"

enum { POINT_COUNT = 8, SKY_RAY_COUNT = 8 };

/* Every point looks the same ways, so that points in the open agree exactly. */
static void add_sky(const struct scene *scene, const struct surface surfaces[POINT_COUNT],
                    float irradiances[POINT_COUNT]) {
    float ray_irradiance = vec3_mean(irradiance_from_radiance(scene->sky)) / SKY_RAY_COUNT;
    for (uint32_t first = 0; first < SKY_RAY_COUNT && ray_irradiance > 0;
         first += PACKET_SIZE / POINT_COUNT) {
        struct packet packet;
        packet_clear(&packet);
        for (int lane = 0; lane < PACKET_SIZE; lane++) {
            const struct surface *surface = &surfaces[lane % POINT_COUNT];
            struct square_point point = sample_lattice(first + (uint32_t)lane / POINT_COUNT,
                                                       SKY_RAY_COUNT, 1u << 31),
                                circle = circle_point(point.v);
            struct affine frame =
                affine_about(surface_ray_origin(surface, surface->normal), surface->normal);
            vec3 direction =
                vec3_make(sqrtf(point.u) * circle.u, sqrtf(point.u) * circle.v, sqrtf(1 - point.u));
            packet_set_ray(&packet, lane, frame.translation, affine_direction(&frame, direction),
                           RAY_FOREVER);
        }
        float passed[PACKET_SIZE];
        rays_transmit(scene, &packet, false, passed);
        for (int lane = 0; lane < PACKET_SIZE; lane++)
            irradiances[lane % POINT_COUNT] += passed[lane] * ray_irradiance;
    }
}

static float lamp_irradiance(const struct scene *scene, const struct lamps *lamps,
                             const struct surface *surface) {
    vec3 origin = surface_ray_origin(surface, surface->normal);
    struct direct_query query = {.position = origin,
                                 .normal = surface->normal,
                                 .origins = &origin,
                                 .origin_count = 1,
                                 .settings = {.probe_ray_count = CONTRAST_PROBE_COUNT,
                                              .most_lamp_count = CONTRAST_LAMP_COUNT}};
    uint64_t ray_count = 0;
    return vec3_mean(direct_light(scene, lamps, &query, &ray_count).value);
}

static float typical_irradiance(const struct scene *scene, const struct lamps *lamps,
                                double surface_area) {
    float irradiance = INDOOR_SKY_SHARE * vec3_mean(irradiance_from_radiance(scene->sky));
    for (size_t index = 0; index < lamps->sun_count; index++)
        irradiance += INDOOR_SUN_SHARE * lamps->nodes[index].power;
    return irradiance + (lamps->leaf_count
                             ? (float)(PI * lamps->nodes[lamps->sun_count].power / surface_area)
                             : 0);
}

bool contrast_is_high(const struct scene *scene, const struct lamps *lamps,
                      const struct patch *patch, float area_share, double surface_area) {
    struct surface surfaces[POINT_COUNT];
    float irradiances[POINT_COUNT], mean = 0, variance = 0;
    for (uint32_t index = 0; index < POINT_COUNT; index++) {
        surfaces[index] = patch_surface(patch, scene, index * (PATCH_POINT_COUNT / POINT_COUNT));
        irradiances[index] =
            lamps->node_count ? lamp_irradiance(scene, lamps, &surfaces[index]) : 0;
    }
    add_sky(scene, surfaces, irradiances);
    for (int index = 0; index < POINT_COUNT; index++)
        mean += irradiances[index] / POINT_COUNT;
    for (int index = 0; index < POINT_COUNT; index++)
        variance += (irradiances[index] - mean) * (irradiances[index] - mean) / POINT_COUNT;
    /* Uneven in itself, and by enough to matter to its neighbours. */
    return sqrtf(variance) > CONTRAST_TO_OWN * mean &&
           sqrtf(variance * area_share) >
               CONTRAST_TO_TYPICAL * typical_irradiance(scene, lamps, surface_area);
}
