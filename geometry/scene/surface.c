#include "geometry/scene/surface.h"

#include "geometry/scene/media.h"

static vec3 interpolate(const vec3 *values, const uint32_t corners[3], float u, float v) {
    vec3 sum = vec3_scale(values[corners[0]], 1 - u - v);
    return vec3_add_scaled(vec3_add_scaled(sum, values[corners[1]], u), values[corners[2]], v);
}

static vec3 shading_normal(const struct instance *instance, vec3 normal_local, vec3 face_normal) {
    vec3 normal = instance_normal_to_scene(instance, normal_local);
    float agreement = vec3_dot(normal, face_normal);
    /* A normal that lies in its own face, or has no length, says nothing. */
    return fabsf(agreement) < 0.1f ? face_normal : vec3_scale(normal, copysignf(1, agreement));
}

/* The result is built in one step: filled field by field, it is copied out with a stall. */
struct surface rays_surface(const struct scene *scene, const struct packet *packet, int lane) {
    const struct instance *instance = &scene->instances[packet->instance[lane]];
    const struct mesh *mesh = instance->mesh;
    uint32_t triangle = packet->triangle[lane];
    bool is_back = packet_hits_back(packet, lane);
    vec3 front = packet_normal(packet, lane), corners[3];
    /* Scaled first, as the square of a tiny triangle's area underflows. */
    front = vec3_normalize(vec3_scale(front, 1 / float_max(vec3_largest(vec3_abs(front)), 1e-36f)));
    vec3 normal = vec3_scale(front, is_back ? -1 : 1);
    instance_triangle_corners(instance, triangle, corners);
    /* The error of the hit distance grows with the ray, so put the point back on the plane. It also
     * steps back along the ray, to stay this side of any wall that meets the plane here. */
    vec3 point = packet_hit_point(packet, lane);
    float offset = instance_ray_offset(instance, corners, point, front);
    point = vec3_add_scaled(point, packet_direction(packet, lane), -offset);
    point = vec3_add_scaled(point, front, vec3_dot(vec3_subtract(corners[0], point), front));

    const uint32_t *vertices = mesh->triangles[triangle];
    float u = packet->u[lane], v = packet->v[lane];
    vec3 smooth = mesh->normals
                      ? shading_normal(instance, interpolate(mesh->normals, vertices, u, v), normal)
                      : normal;
    vec3 color = mesh->colors ? mesh_shown_color(mesh, interpolate(mesh->colors, vertices, u, v))
                              : vec3_all(1);
    return (struct surface){.position = point,
                            .normal = normal,
                            .shading_normal = smooth,
                            .bump = vec3_all(0),
                            .vertex_color = color,
                            .offset = offset,
                            .is_back = is_back,
                            .instance_index = packet->instance[lane],
                            .triangle = triangle,
                            .u = u,
                            .v = v,
                            .bsdf = instance_bsdf(instance, triangle)};
}

/* As a ray that comes straight down would find it. */
struct surface surface_on_triangle(const struct scene *scene, uint32_t instance_index,
                                   uint32_t triangle, vec3 point) {
    const struct instance *instance = &scene->instances[instance_index];
    vec3 corners[3];
    instance_triangle_corners(instance, triangle, corners);
    vec3 first = vec3_subtract(corners[1], corners[0]),
         last = vec3_subtract(corners[2], corners[0]), inside = vec3_subtract(point, corners[0]),
         area = vec3_cross(first, last), normal = vec3_normalize(area),
         front = vec3_scale(normal, instance->is_mirrored ? -1 : 1);
    struct packet packet;
    packet_set_ray(&packet, 0, point, vec3_negate(front), 0);
    packet.instance[0] = instance_index;
    packet.triangle[0] = triangle;
    packet.u[0] = vec3_dot(vec3_cross(inside, last), normal) / vec3_dot(area, normal);
    packet.v[0] = vec3_dot(vec3_cross(first, inside), normal) / vec3_dot(area, normal);
    lane_set(packet.normal, 0, front);
    return rays_surface(scene, &packet, 0);
}

/* As a ray that comes straight at it would find it. */
struct surface surface_at(const struct scene *scene, uint32_t instance_index, uint32_t triangle,
                          float u, float v, bool is_back) {
    const struct instance *instance = &scene->instances[instance_index];
    vec3 corners[3], front = instance_front_normal(instance, triangle);
    instance_triangle_corners(instance, triangle, corners);
    struct packet packet;
    packet_set_ray(&packet, 0,
                   vec3_add_scaled(vec3_blend(corners[0], corners[1], u),
                                   vec3_subtract(corners[2], corners[0]), v),
                   is_back ? front : vec3_negate(front), 0);
    lane_set(packet.normal, 0, front);
    packet.u[0] = u;
    packet.v[0] = v;
    packet.instance[0] = instance_index;
    packet.triangle[0] = triangle;
    return rays_surface(scene, &packet, 0);
}

/* The footprint stretches along the slant, to a limit that keeps a silhouette from blurring. */
static struct mesh_point footprint_on(const struct instance *instance,
                                      const struct surface *surface, vec3 direction, float width) {
    struct mesh_point spot = {.triangle = surface->triangle, surface->u, surface->v};
    if (width <= 0)
        return spot;
    vec3 across = vec3_cross(direction, surface->normal);
    across = vec3_length(across) > 1e-3f ? vec3_normalize(across)
                                         : affine_about(vec3_all(0), surface->normal).column[0];
    float length = width / float_max(fabsf(vec3_dot(direction, surface->normal)), 0.01f);
    spot.axes[0] = affine_direction(&instance->to_local, vec3_scale(across, width));
    spot.axes[1] = affine_direction(&instance->to_local,
                                    vec3_scale(vec3_cross(across, surface->normal), length));
    return spot;
}

vec3 surface_filter(const struct scene *scene, const struct surface *surface, vec3 direction,
                    float width) {
    const struct instance *instance = &scene->instances[surface->instance_index];
    struct texturing texturing = instance_texturing(instance, surface->bsdf);
    if (!(surface->bsdf->variations & VARIES_ALPHA) || vec3_largest(texturing.material->filter) > 0)
        return surface->bsdf->filter;
    struct mesh_point spot = footprint_on(instance, surface, direction, width);
    return vec3_all(1 - texturing_alpha(&texturing, &spot));
}

static void apply_maps(const struct instance *instance, struct surface *surface,
                       const struct mesh_point *spot, struct bsdf *textured) {
    const struct bsdf *plain = surface->bsdf;
    struct texturing texturing = instance_texturing(instance, plain);
    struct material material = texturing_material(&texturing, spot);
    *textured = bsdf_textured(plain, &material);
    if (!(plain->variations & VARIES_NORMAL))
        return;
    vec3 smooth = surface->shading_normal;
    vec3 front = vec3_normalize(
        affine_transposed(&instance->to_scene, surface->is_back ? vec3_negate(smooth) : smooth));
    surface->shading_normal =
        shading_normal(instance, texturing_normal(&texturing, spot, front), surface->normal);
    surface->bump = vec3_subtract(surface->shading_normal, smooth);
}

void surface_apply_maps(const struct scene *scene, struct surface *surface, vec3 direction,
                        float width, struct bsdf *textured) {
    const struct instance *instance = &scene->instances[surface->instance_index];
    const struct bsdf *plain = surface->bsdf;
    if (plain->variations) {
        struct mesh_point spot = footprint_on(instance, surface, direction, width);
        apply_maps(instance, surface, &spot, textured);
    } else {
        *textured = *plain;
        textured->body = NULL;
    }
    surface->bsdf = textured;
    if (plain->body)
        media_resolve_face(scene, surface, textured);
}
