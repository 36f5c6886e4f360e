/* Ray queries on a scene. Idle lanes are left alone. */
#ifndef GEOMETRY_SCENE_RAYS_H
#define GEOMETRY_SCENE_RAYS_H
#include "geometry/scene/surface.h"

/* The nearest hit: rays_intersect_still, then rays_intersect_moving. */
void rays_intersect(const struct scene *scene, struct packet *packet);
void rays_intersect_still(const struct scene *scene, struct packet *packet);
/* Shortens the rays that meet a moving instance first. Returns the lanes that came near one. */
unsigned rays_intersect_moving(const struct scene *scene, struct packet *packet);
/* No ray crosses more surfaces, which is far more than a forest has. */
enum { RAY_MOST_LAYERS = 4096 };

/* That of the instance, without maps. NULL for a ray that escaped. */
static inline const struct bsdf *rays_hit_bsdf(const struct scene *scene,
                                               const struct packet *packet, int lane) {
    return packet->instance[lane] == NO_INSTANCE
               ? NULL
               : instance_bsdf(&scene->instances[packet->instance[lane]], packet->triangle[lane]);
}

/* Deals with one lane's hit or miss, after `depth` earlier ones. True if it has aimed the lane on.
 */
typedef bool ray_visitor(void *context, struct packet *packet, int lane, int depth);

/* The one loop that follows rays from surface to surface. The packet comes traced, and ends idle.
 * Returns the rays that it cast. It is inline so that the visitor is too. */
static inline uint64_t rays_follow(const struct scene *scene, struct packet *packet,
                                   ray_visitor *visit, void *context) {
    uint64_t ray_count = 0;
    unsigned lanes = packet_active_lanes(packet);
    for (int depth = 0; lanes; depth++) {
        for (; lanes; lanes &= lanes - 1)
            if (!visit(context, packet, __builtin_ctz(lanes), depth) || depth == RAY_MOST_LAYERS)
                packet->distance[__builtin_ctz(lanes)] = -1;
        lanes = packet_active_lanes(packet);
        ray_count += (uint64_t)__builtin_popcount(lanes);
        rays_intersect(scene, packet);
    }
    return ray_count;
}

/* The share of light that passes along each ray. If `wants_distance`, the packet ends with the
 * first hit of each ray that is dimmed; otherwise its hits mean nothing.
 * Rays with a `mirror` aim at images in it: each must meet the mirror, and goes on from it. The
 * share leaves out the mirror's own reflectance. */
void rays_transmit_colors(const struct scene *scene, const struct mirror *mirror,
                          struct packet *packet, bool wants_distance, vec3 passed[PACKET_SIZE]);
/* The same with no mirror, for rays that each stand for a lobe of this angle. Frosted glass that is
 * close about the lamp, as a globe is, blurs it less than the lobe does, and lets such a ray pass.
 */
void rays_transmit_lobes(const struct scene *scene, struct packet *packet,
                         const float radians[PACKET_SIZE], vec3 passed[PACKET_SIZE]);
/* Such a ray comes out of smooth glass only if that turns it by less than this. */
#define UNBENT_COSINE 0.999f
/* The share that frost passes, if the lobe is this wide where it meets the glass. */
static inline float rays_frost_share(float lamp_distance, float lobe_width) {
    return lamp_distance < 2 * lobe_width ? float_ramp(lamp_distance / lobe_width, 2, 1) : 0;
}
/* The mean of the colours. */
void rays_transmit_by_mirror(const struct scene *scene, const struct mirror *mirror,
                             struct packet *packet, bool wants_distance, float passed[PACKET_SIZE]);
void rays_transmit(const struct scene *scene, struct packet *packet, bool wants_distance,
                   float passed[PACKET_SIZE]);
/* The flat mirror that holds the point, or NULL. */
const struct mirror *rays_mirror_at(const struct scene *scene, const struct surface *surface);

/* A packet's limit, as it holds for glass at this surface: a small lens still focuses. */
static inline float rays_bend_limit(const struct scene *scene, const struct surface *surface,
                                    float limit) {
    return float_min(limit, 0.03f * scene->instances[surface->instance_index].radius);
}

/* Rays carry radiance over n^2, so flux is scaled by n^2 at the lamp over n^2 where it lands: the
 * `gain`. A point behind an open sheet of glass is in no body that dims it, and keeps its flux. */
static inline float rays_glass_gain(float gain, bool is_point) {
    return is_point ? float_min(gain, 1) : gain;
}

/* What a shadow ray carries of the light that lands at `offset` from where it met the glass along
 * the unit `direction`: all if it misses that line by little. The axis of a lens bends nothing, so
 * only the depth of glass gives it away. So does the depth of a pool under a near lamp, which the
 * surface brings nearer; but not that of a globe around a lamp. */
static inline float rays_unbent_share(vec3 offset, vec3 direction, float glass_depth, float limit) {
    return float_ramp(float_max(vec3_length(vec3_cross(offset, direction)), 0.2f * glass_depth),
                      limit, limit / 2);
}

/* The same, as one shadow ray reckons it. Negative if that meets no such glass, or is blocked. */
float rays_traced_unbent_share(const struct scene *scene, vec3 origin, vec3 direction, float reach,
                               float limit);
#endif
