#include "render/integrators/path/portals.h"

#include "geometry/scene/rays.h"
#include "render/integrators/path/survey.h"

enum { MOST_STOPS = 256 };
/* Of the pilots. Out of doors, most escape. */
#define MOST_ESCAPING_SHARE 0.3
/* The rays about an escape spiral outward from the first angle, each wider by the factor. */
#define FIRST_RADIANS 0.02f
#define WIDENING 1.25f

/* An opening is about as far as its frame, which the nearest of the rays beside the escape meets.
 */
static struct stop opening_of(const struct scene *scene, const struct escape *escape) {
    if (escape->screen_radius > 0)
        return (struct stop){{escape->origin, escape->screen_radius},
                             .worth[ROLE_PORTAL] = escape->worth};
    struct packet packet;
    packet_clear(&packet);
    float radians[PACKET_SIZE];
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        radians[lane] = lane ? WIDENING * radians[lane - 1] : FIRST_RADIANS;
        struct square_point rim = {1, bits_to_unit((uint32_t)lane * 0x9e3779b9u)};
        packet_set_ray(&packet, lane, escape->origin,
                       direction_in_cone(escape->direction, 1 - cosf(radians[lane]), rim),
                       RAY_FOREVER);
    }
    rays_intersect(scene, &packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (packet.instance[lane] != NO_INSTANCE)
            return (struct stop){
                {vec3_add_scaled(escape->origin, escape->direction, packet.distance[lane]),
                 packet.distance[lane] * float_max(radians[lane], 0.1f)},
                .worth[ROLE_PORTAL] = escape->worth};
    return (struct stop){0};
}

uint64_t portals_find(const struct scene *scene, const struct escape *escapes, size_t count,
                      struct aim *portals) {
    size_t escaped_count = 0, stop_count = 0, seen_count = 0;
    for (size_t index = 0; index < count; index++)
        escaped_count += escapes[index].worth > 0;
    if ((double)escaped_count > MOST_ESCAPING_SHARE * (double)count)
        return 0;
    struct stop stops[MOST_STOPS];
    for (size_t index = 0; index < count; index++)
        if (escapes[index].worth > 0 && seen_count++ * MOST_STOPS >= stop_count * escaped_count &&
            stop_count < MOST_STOPS)
            stops[stop_count++] = opening_of(scene, &escapes[index]);
    struct survey survey = survey_of(stops, stops_keep_worthy(stops, stop_count), ROLE_PORTAL);
    survey_add_spheres(&survey, AIM_MOST_SPHERES, portals);
    return stop_count * PACKET_SIZE;
}
