#include "geometry/scene/rays.h"

#include "geometry/base/wide.h"

/* With more moving bodies than this, their tree culls faster than their spheres do. */
enum { MOST_SPHERE_TESTS = 12, MOST_LAYERS = 64 };

WIDE static unsigned lanes_near_moving(const struct scene *scene, const struct packet *packet) {
    int32_t is_near[PACKET_SIZE] = {0};
    for (uint32_t index = 0; index < scene->moving_count; index++) {
        const struct body *body = &scene->bodies[scene->moving_bodies[index]];
        if (!body->is_visible)
            continue;
        vec3 center = body->center;
        float radius = body->radius * 1.01f;
#pragma omp simd
        for (int lane = 0; lane < PACKET_SIZE; lane++) {
            float x = center.x - packet->origin[0][lane], y = center.y - packet->origin[1][lane],
                  z = center.z - packet->origin[2][lane];
            float along = x * packet->direction[0][lane] + y * packet->direction[1][lane] +
                          z * packet->direction[2][lane];
            float nearest = float_clamp(along, 0, packet->distance[lane]);
            x -= nearest * packet->direction[0][lane];
            y -= nearest * packet->direction[1][lane];
            z -= nearest * packet->direction[2][lane];
            is_near[lane] |= x * x + y * y + z * z <= radius * radius;
        }
    }
    unsigned lanes = 0;
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        lanes |= (unsigned)(is_near[lane] & (packet->distance[lane] >= 0)) << lane;
    return lanes;
}

static unsigned moving_lanes(const struct scene *scene, const struct packet *packet) {
    if (!scene->moving_count)
        return 0;
    return scene->moving_count > MOST_SPHERE_TESTS ? packet_active_lanes(packet)
                                                   : lanes_near_moving(scene, packet);
}

void rays_intersect_still(const struct scene *scene, struct packet *packet) {
    unsigned lanes = packet_active_lanes(packet);
    if (lanes && scene->moving_count < scene->body_count)
        tracer_intersect(scene->tracer, TRACER_STILL, packet, lanes);
}

unsigned rays_intersect_moving(const struct scene *scene, struct packet *packet) {
    unsigned lanes = moving_lanes(scene, packet);
    if (lanes)
        tracer_intersect(scene->tracer, TRACER_MOVING, packet, lanes);
    return lanes;
}

void rays_intersect(const struct scene *scene, struct packet *packet) {
    rays_intersect_still(scene, packet);
    rays_intersect_moving(scene, packet);
}

/* Each ray starts again beyond the plane that it crossed, so the edge between two triangles of a
 * pane dims it only once. */
static void pass_through_layers(const struct scene *scene, const struct packet *first_hits,
                                float reach[PACKET_SIZE], float passed[PACKET_SIZE]) {
    struct packet packet = *first_hits;
    for (int layer = 0; packet_active_lanes(&packet); layer++) {
        for (int lane = 0; lane < PACKET_SIZE; lane++) {
            if (packet.distance[lane] < 0 || packet.body[lane] == NO_BODY) {
                packet.distance[lane] = -1;
                continue;
            }
            const struct finish *finish =
                body_finish(&scene->bodies[packet.body[lane]], packet.triangle[lane]);
            vec3 direction = packet_direction(&packet, lane);
            float cosine =
                finish->is_pane
                    ? fabsf(vec3_dot(vec3_normalize(packet_normal(&packet, lane)), direction))
                    : 1;
            passed[lane] *= layer < MOST_LAYERS ? finish_passed(finish, cosine) : 0;
            if (passed[lane] == 0) {
                packet.distance[lane] = -1;
                continue;
            }
            struct surface surface = rays_surface(scene, &packet, lane);
            reach[lane] -= packet.distance[lane] + 2 * surface.offset;
            packet_set_ray(&packet, lane, surface_ray_origin(&surface, direction), direction,
                           reach[lane]);
        }
        rays_intersect(scene, &packet);
    }
}

void rays_transmit(const struct scene *scene, struct packet *packet, bool wants_distance,
                   float passed[PACKET_SIZE]) {
    if (!wants_distance && !scene->has_through) {
        unsigned blocked =
            tracer_occlude(scene->tracer, TRACER_STILL, packet, packet_active_lanes(packet));
        unsigned lanes = moving_lanes(scene, packet) & ~blocked;
        if (lanes)
            blocked |= tracer_occlude(scene->tracer, TRACER_MOVING, packet, lanes);
        for (int lane = 0; lane < PACKET_SIZE; lane++)
            passed[lane] = blocked >> lane & 1 ? 0 : 1;
        return;
    }
    float reach[PACKET_SIZE];
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        reach[lane] = packet->distance[lane];
    rays_intersect(scene, packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        passed[lane] = packet->body[lane] == NO_BODY || scene->has_through ? 1 : 0;
    if (scene->has_through)
        pass_through_layers(scene, packet, reach, passed);
}

bool rays_is_on_mirror(const struct scene *scene, const struct surface *surface) {
    for (uint32_t index = 0; index < scene->mirrors.count; index++)
        if (mirror_holds(&scene->mirrors.items[index], surface->finish, surface->position,
                         surface->normal))
            return true;
    return false;
}

/* Ends each ray just before the mirror's plane. Those that find no mirror there go idle. */
static void stop_at_mirror(const struct scene *scene, const struct mirror *mirror,
                           struct packet *packet, float crossings[PACKET_SIZE]) {
    struct packet across;
    packet_clear(&across);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        vec3 origin = packet_origin(packet, lane), direction = packet_direction(packet, lane);
        float height = mirror_height(mirror, origin), slope = vec3_dot(direction, mirror->normal);
        float margin = 2 * mirror->thickness / fabsf(slope), reach = packet->distance[lane];
        crossings[lane] = -height / slope;
        packet->distance[lane] = crossings[lane] - margin;
        vec3 point = vec3_add_scaled(origin, direction, packet->distance[lane]);
        if (crossings[lane] > margin && crossings[lane] + margin < reach &&
            vec3_distance(point, mirror->center) <= mirror->radius + margin)
            packet_set_ray(&across, lane, point, direction, 2 * margin);
    }
    rays_intersect(scene, &across);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (across.body[lane] == NO_BODY ||
            !mirror_holds(
                mirror, body_finish(&scene->bodies[across.body[lane]], across.triangle[lane]),
                packet_hit_point(&across, lane), vec3_normalize(packet_normal(&across, lane))))
            packet->distance[lane] = -1;
}

void rays_transmit_by_mirror(const struct scene *scene, const struct mirror *mirror,
                             struct packet *packet, bool wants_distance,
                             float passed[PACKET_SIZE]) {
    if (!mirror) {
        rays_transmit(scene, packet, wants_distance, passed);
        return;
    }
    struct packet first = *packet, second;
    float crossings[PACKET_SIZE], beyond[PACKET_SIZE];
    stop_at_mirror(scene, mirror, &first, crossings);
    unsigned lanes = packet_active_lanes(&first);
    packet_clear(&second);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (lanes >> lane & 1) {
            float margin = crossings[lane] - first.distance[lane];
            vec3 onward = mirror_direction(mirror, packet_direction(packet, lane));
            vec3 start =
                vec3_add_scaled(vec3_add_scaled(packet_origin(packet, lane),
                                                packet_direction(packet, lane), crossings[lane]),
                                onward, margin);
            packet_set_ray(&second, lane, start, onward,
                           float_max(packet->distance[lane] - crossings[lane] - 2 * margin, 0));
        }
    rays_transmit(scene, &first, wants_distance, passed);
    rays_transmit(scene, &second, wants_distance, beyond);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        bool meets_mirror = lanes >> lane & 1;
        /* The mirror's edge casts a shadow as any other does. */
        packet->distance[lane] = !meets_mirror
                                     ? float_clamp(crossings[lane], 0, packet->distance[lane])
                                 : passed[lane] < 1 ? first.distance[lane]
                                                    : crossings[lane] + second.distance[lane];
        passed[lane] = meets_mirror ? passed[lane] * beyond[lane] : 0;
    }
}

static vec3 interpolate(const vec3 *values, const uint32_t corners[3], float u, float v) {
    vec3 sum = vec3_scale(values[corners[0]], 1 - u - v);
    return vec3_add_scaled(vec3_add_scaled(sum, values[corners[1]], u), values[corners[2]], v);
}

static vec3 shading_normal(const struct body *body, vec3 normal_local, vec3 face_normal) {
    vec3 normal = body_normal_to_scene(body, normal_local);
    float agreement = vec3_dot(normal, face_normal);
    /* A normal that lies in its own face, or has no length, says nothing. */
    return fabsf(agreement) < 0.1f ? face_normal : vec3_scale(normal, copysignf(1, agreement));
}

struct surface rays_surface(const struct scene *scene, const struct packet *packet, int lane) {
    const struct body *body = &scene->bodies[packet->body[lane]];
    const struct mesh *mesh = body->mesh;
    struct surface surface = {.body_index = packet->body[lane],
                              .triangle = packet->triangle[lane],
                              .is_back = packet_hits_back(packet, lane),
                              .finish = body_finish(body, packet->triangle[lane]),
                              .vertex_color = vec3_all(1)};
    vec3 front = packet_normal(packet, lane), corners[3];
    /* Scaled first, as the square of a tiny triangle's area underflows. */
    front = vec3_normalize(vec3_scale(front, 1 / float_max(vec3_largest(vec3_abs(front)), 1e-36f)));
    surface.normal = surface.shading_normal = surface.is_back ? vec3_negate(front) : front;
    body_triangle_corners(body, surface.triangle, corners);
    /* The error of the hit distance grows with the ray, so put the point back on the plane. It also
     * steps back along the ray, to stay this side of any wall that meets the plane here. */
    vec3 point = packet_hit_point(packet, lane);
    surface.offset = body_ray_offset(body, corners, point, front);
    point = vec3_add_scaled(point, packet_direction(packet, lane), -surface.offset);
    surface.position =
        vec3_add_scaled(point, front, vec3_dot(vec3_subtract(corners[0], point), front));

    const uint32_t *vertices = mesh->triangles[surface.triangle];
    float u = packet->u[lane], v = packet->v[lane];
    if (mesh->normals)
        surface.shading_normal =
            shading_normal(body, interpolate(mesh->normals, vertices, u, v), surface.normal);
    if (mesh->colors)
        surface.vertex_color = interpolate(mesh->colors, vertices, u, v);
    return surface;
}
