/* Ray queries on a scene, and the surface at a hit. Idle lanes are left alone. */
#ifndef GEOMETRY_SCENE_RAYS_H
#define GEOMETRY_SCENE_RAYS_H
#include "geometry/scene/scene.h"

/* Both normals are unit and point to the side that the ray came from. */
struct surface {
    vec3 position;
    vec3 normal, shading_normal;
    vec3 vertex_color;
    float offset; /* from the plane, for a ray that leaves it */
    bool is_back;
    uint32_t body_index, triangle;
    const struct finish *finish;
};

/* The nearest hit: rays_intersect_still, then rays_intersect_moving. */
void rays_intersect(const struct scene *scene, struct packet *packet);
void rays_intersect_still(const struct scene *scene, struct packet *packet);
/* Shortens the rays that meet a moving body first. Returns the lanes that came near one. */
unsigned rays_intersect_moving(const struct scene *scene, struct packet *packet);
/* The share of light that passes along each ray. If `wants_distance`, the packet ends with the
 * first hit of each ray that is dimmed; otherwise its hits mean nothing. */
void rays_transmit(const struct scene *scene, struct packet *packet, bool wants_distance,
                   float passed[PACKET_SIZE]);
/* The same for rays that aim at images in a mirror, if it is not NULL: each must meet the mirror,
 * and goes on from it. The share leaves out the mirror's own reflectance. */
void rays_transmit_by_mirror(const struct scene *scene, const struct mirror *mirror,
                             struct packet *packet, bool wants_distance, float passed[PACKET_SIZE]);
bool rays_is_on_mirror(const struct scene *scene, const struct surface *surface);
/* Only for a lane with a hit. */
struct surface rays_surface(const struct scene *scene, const struct packet *packet, int lane);

/* Where a ray that leaves in `direction` starts. */
static inline vec3 surface_ray_origin(const struct surface *surface, vec3 direction) {
    return vec3_add_scaled(surface->position, surface->normal,
                           copysignf(surface->offset, vec3_dot(direction, surface->normal)));
}

static inline struct surface surface_other_side(struct surface surface) {
    surface.normal = vec3_negate(surface.normal);
    surface.shading_normal = vec3_negate(surface.shading_normal);
    surface.is_back = !surface.is_back;
    return surface;
}
#endif
