/* Ray queries on a scene. Idle lanes are left alone. */
#ifndef GEOMETRY_SCENE_RAYS_H
#define GEOMETRY_SCENE_RAYS_H
#include "geometry/scene/surface.h"

/* The nearest hit: rays_intersect_still, then rays_intersect_moving. */
void rays_intersect(const struct scene *scene, struct packet *packet);
void rays_intersect_still(const struct scene *scene, struct packet *packet);
/* Shortens the rays that meet a moving body first. Returns the lanes that came near one. */
unsigned rays_intersect_moving(const struct scene *scene, struct packet *packet);
/* The share of light that passes along each ray. If `wants_distance`, the packet ends with the
 * first hit of each ray that is dimmed; otherwise its hits mean nothing.
 * Rays with a `mirror` aim at images in it: each must meet the mirror, and goes on from it. The
 * share leaves out the mirror's own reflectance. */
void rays_transmit_colors(const struct scene *scene, const struct mirror *mirror,
                          struct packet *packet, bool wants_distance, vec3 passed[PACKET_SIZE]);
/* The mean of the colours. */
void rays_transmit_by_mirror(const struct scene *scene, const struct mirror *mirror,
                             struct packet *packet, bool wants_distance, float passed[PACKET_SIZE]);
void rays_transmit(const struct scene *scene, struct packet *packet, bool wants_distance,
                   float passed[PACKET_SIZE]);
bool rays_is_on_mirror(const struct scene *scene, const struct surface *surface);
#endif
