#include "geometry/scene/bulge.h"

#include "geometry/scene/rays.h"

/* The lift fades out toward this cosine, so that most shadows fall just where they should. */
#define GRAZING_COSINE 0.15f

/* The mean height of the corners' tangent planes (Hanika 2021, "Hacking the Shadow Terminator"). */
struct bulge bulge_of(const struct scene *scene, const struct surface *surface) {
    const struct body *body = &scene->bodies[surface->body_index];
    const struct mesh *mesh = body->mesh;
    if (!mesh->normals)
        return (struct bulge){0};
    vec3 corners[3];
    body_triangle_corners(body, surface->triangle, corners);
    float weights[3] = {1 - surface->u - surface->v, surface->u, surface->v}, height = 0;
    for (int corner = 0; corner < 3; corner++) {
        vec3 normal =
            body_normal_to_scene(body, mesh->normals[mesh->triangles[surface->triangle][corner]]);
        float depth = vec3_dot(vec3_subtract(corners[corner], surface->position), normal);
        depth *= copysignf(1, vec3_dot(normal, surface->normal));
        height += weights[corner] * float_max(depth, 0);
    }
    return (struct bulge){surface->normal, height > surface->offset ? height : 0, false};
}

/* A long face with leaning normals bulges far, and must not reach the light beyond a wall. */
static void keep_clear(const struct scene *scene, struct bulge *bulge, vec3 foot) {
    struct packet packet;
    packet_clear(&packet);
    packet_set_ray(&packet, 0, foot, bulge->normal, 2 * bulge->height);
    rays_intersect(scene, &packet);
    bulge->height = packet.distance[0] / 2;
    bulge->is_clear = true;
}

void bulge_lift_ray(const struct scene *scene, struct bulge *bulge, struct packet *packet,
                    int lane) {
    vec3 origin = packet_origin(packet, lane), direction = packet_direction(packet, lane);
    float share = 1 - float_ramp(vec3_dot(bulge->normal, direction), 0, GRAZING_COSINE);
    if (bulge->height <= 0 || share <= 0)
        return;
    if (!bulge->is_clear)
        keep_clear(scene, bulge, origin);
    float reach = packet->distance[lane], height = share * bulge->height;
    if (reach <= 2 * height)
        return;
    vec3 way = vec3_add_scaled(direction, bulge->normal, -height / reach);
    packet_set_ray(packet, lane, vec3_add_scaled(origin, bulge->normal, height),
                   vec3_normalize(way), reach * vec3_length(way));
}
