#include "geometry/scene/surface.h"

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

/* The result is built in one step: filled field by field, it is copied out with a stall. */
struct surface rays_surface(const struct scene *scene, const struct packet *packet, int lane) {
    const struct body *body = &scene->bodies[packet->body[lane]];
    const struct mesh *mesh = body->mesh;
    uint32_t triangle = packet->triangle[lane];
    bool is_back = packet_hits_back(packet, lane);
    vec3 front = packet_normal(packet, lane), corners[3];
    /* Scaled first, as the square of a tiny triangle's area underflows. */
    front = vec3_normalize(vec3_scale(front, 1 / float_max(vec3_largest(vec3_abs(front)), 1e-36f)));
    vec3 normal = vec3_scale(front, is_back ? -1 : 1);
    body_triangle_corners(body, triangle, corners);
    /* The error of the hit distance grows with the ray, so put the point back on the plane. It also
     * steps back along the ray, to stay this side of any wall that meets the plane here. */
    vec3 point = packet_hit_point(packet, lane);
    float offset = body_ray_offset(body, corners, point, front);
    point = vec3_add_scaled(point, packet_direction(packet, lane), -offset);
    point = vec3_add_scaled(point, front, vec3_dot(vec3_subtract(corners[0], point), front));

    const uint32_t *vertices = mesh->triangles[triangle];
    float u = packet->u[lane], v = packet->v[lane];
    vec3 smooth = mesh->normals
                      ? shading_normal(body, interpolate(mesh->normals, vertices, u, v), normal)
                      : normal;
    vec3 color = mesh->colors ? interpolate(mesh->colors, vertices, u, v) : vec3_all(1);
    return (struct surface){.position = point,
                            .normal = normal,
                            .shading_normal = smooth,
                            .relief = vec3_all(0),
                            .vertex_color = color,
                            .offset = offset,
                            .is_back = is_back,
                            .body_index = packet->body[lane],
                            .triangle = triangle,
                            .u = u,
                            .v = v,
                            .finish = body_finish(body, triangle)};
}

/* As a ray that comes straight down would find it. */
struct surface surface_on_triangle(const struct scene *scene, uint32_t body_index,
                                   uint32_t triangle, vec3 point) {
    const struct body *body = &scene->bodies[body_index];
    vec3 corners[3];
    body_triangle_corners(body, triangle, corners);
    vec3 first = vec3_subtract(corners[1], corners[0]),
         last = vec3_subtract(corners[2], corners[0]), inside = vec3_subtract(point, corners[0]),
         area = vec3_cross(first, last), normal = vec3_normalize(area),
         front = vec3_scale(normal, body->is_mirrored ? -1 : 1);
    struct packet packet;
    packet_set_ray(&packet, 0, point, vec3_negate(front), 0);
    packet.body[0] = body_index;
    packet.triangle[0] = triangle;
    packet.u[0] = vec3_dot(vec3_cross(inside, last), normal) / vec3_dot(area, normal);
    packet.v[0] = vec3_dot(vec3_cross(first, inside), normal) / vec3_dot(area, normal);
    lane_set(packet.normal, 0, front);
    return rays_surface(scene, &packet, 0);
}

/* The footprint stretches along the slant, to a limit that keeps a silhouette from blurring. */
void surface_apply_maps(const struct scene *scene, struct surface *surface, vec3 direction,
                        float width, struct finish *painted) {
    const struct body *body = &scene->bodies[surface->body_index];
    const struct finish *plain = surface->finish;
    vec3 across = vec3_cross(direction, surface->normal);
    across = vec3_length(across) > 1e-3f ? vec3_normalize(across)
                                         : affine_about(vec3_all(0), surface->normal).column[0];
    float length = width / float_max(fabsf(vec3_dot(direction, surface->normal)), 0.01f);
    struct paint paint = body_paint(body, plain);
    struct paint_spot spot = {
        surface->triangle,
        surface->u,
        surface->v,
        {affine_direction(&body->to_local, vec3_scale(across, width)),
         affine_direction(&body->to_local,
                          vec3_scale(vec3_cross(across, surface->normal), length))}};
    struct material material = paint_material(&paint, &spot);
    *painted = finish_painted(plain, &material);
    surface->finish = painted;
    if (!(plain->variations & VARIES_NORMAL))
        return;
    vec3 smooth = surface->shading_normal;
    vec3 front = vec3_normalize(
        affine_transposed(&body->to_scene, surface->is_back ? vec3_negate(smooth) : smooth));
    surface->shading_normal =
        shading_normal(body, paint_normal(&paint, &spot, front), surface->normal);
    surface->relief = vec3_subtract(surface->shading_normal, smooth);
}
