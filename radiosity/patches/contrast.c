#include "radiosity/patches/contrast.h"

#include "geometry/base/sampling.h"
#include "radiosity/base/tolerances.h"

enum { POINT_COUNT = 8, SKY_RAY_COUNT = 8 };

/* Every point looks the same ways, so that points in the open agree exactly. */
static void add_sky(const struct scene *scene, const struct surface surfaces[POINT_COUNT],
                    float sky_shares[POINT_COUNT]) {

    for (uint32_t first = 0; first < SKY_RAY_COUNT; first += PACKET_SIZE / POINT_COUNT) {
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
            sky_shares[lane % POINT_COUNT] += passed[lane] / SKY_RAY_COUNT;
    }
}

static bool has_sun(const struct scene *scene) {
    for (uint32_t index = 0; index < scene->point_light_count; index++)
        if (scene->point_lights[index].is_sun)
            return true;
    return false;
}

bool contrast_is_high(const struct scene *scene, const struct patch *patch, float area_share) {
    if (vec3_largest(scene->sky) <= 0)
        return false;
    struct surface surfaces[POINT_COUNT];
    float sky_shares[POINT_COUNT] = {0}, mean = 0, variance = 0;
    for (uint32_t index = 0; index < POINT_COUNT; index++)
        surfaces[index] = patch_surface(patch, scene, index * (PATCH_POINT_COUNT / POINT_COUNT));
    add_sky(scene, surfaces, sky_shares);
    for (int index = 0; index < POINT_COUNT; index++)
        mean += sky_shares[index] / POINT_COUNT;
    for (int index = 0; index < POINT_COUNT; index++)
        variance += (sky_shares[index] - mean) * (sky_shares[index] - mean) / POINT_COUNT;
    /* Uneven in itself, and by enough to matter to its neighbours. */
    return sqrtf(variance) > CONTRAST_TO_OWN * mean &&
           sqrtf(variance * area_share) >
               CONTRAST_TO_TYPICAL * (has_sun(scene) ? SUNLIT_SKY_SHARE : INDOOR_SKY_SHARE);
}
