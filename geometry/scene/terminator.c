#include "geometry/scene/terminator.h"

#include "geometry/scene/rays.h"

/* The mean height of the corners' tangent planes (Hanika 2021, "Hacking the Shadow Terminator"). */
struct terminator terminator_of(const struct scene *scene, const struct surface *surface) {
    const struct instance *instance = &scene->instances[surface->instance_index];
    const struct mesh *mesh = instance->mesh;
    if (!mesh->normals)
        return (struct terminator){0};
    vec3 corners[3];
    instance_triangle_corners(instance, surface->triangle, corners);
    float weights[3] = {1 - surface->u - surface->v, surface->u, surface->v}, height = 0;
    for (int corner = 0; corner < 3; corner++) {
        vec3 normal = instance_normal_to_scene(
            instance, mesh->normals[mesh->triangles[surface->triangle][corner]]);
        float depth = vec3_dot(vec3_subtract(corners[corner], surface->position), normal);
        depth *= copysignf(1, vec3_dot(normal, surface->normal));
        height += weights[corner] * float_max(depth, 0);
    }
    return (struct terminator){surface->normal, height > surface->offset ? height : 0, false};
}

/* A long face with leaning normals bulges far, and must not reach the light beyond a wall. */
static void keep_clear(const struct scene *scene, struct terminator *terminator, vec3 foot) {
    struct packet packet;
    packet_clear(&packet);
    packet_set_ray(&packet, 0, foot, terminator->normal, 2 * terminator->height);
    rays_intersect(scene, &packet);
    terminator->height = packet.distance[0] / 2;
    terminator->is_clear = true;
}

void terminator_lift_ray(const struct scene *scene, struct terminator *terminator,
                         struct packet *packet, int lane) {
    vec3 origin = packet_origin(packet, lane), direction = packet_direction(packet, lane);
    float share = 1 - float_ramp(vec3_dot(terminator->normal, direction), 0, GRAZING_COSINE);
    if (terminator->height <= 0 || share <= 0)
        return;
    if (!terminator->is_clear)
        keep_clear(scene, terminator, origin);
    float reach = packet->distance[lane], height = share * terminator->height;
    if (reach <= 2 * height)
        return;
    vec3 way = vec3_add_scaled(direction, terminator->normal, -height / reach);
    packet_set_ray(packet, lane, vec3_add_scaled(origin, terminator->normal, height),
                   vec3_normalize(way), reach * vec3_length(way));
}
