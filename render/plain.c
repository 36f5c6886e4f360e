#include "render/plain.h"

static float pixel_width(const struct shader *shader, struct scout scout) {
    return shader->pixel_angle_radians * scout.packet->distance[scout.lane];
}

static struct surface painted_surface(const struct shader *shader, struct scout scout,
                                      struct finish *painted) {
    const struct scene *scene = shader->reader.lighting->scene;
    struct surface surface = rays_surface(scene, scout.packet, scout.lane);
    surface_paint(scene, &surface, packet_direction(scout.packet, scout.lane),
                  pixel_width(shader, scout), painted);
    return surface;
}

/* The scouts lie at the pixel's corners, so shadows from them alone would have steps and dashes.
 * These points are Sobol's, each first few of them even, and clear of any ridge between the
 * corners. */
static void spread_points(const struct surface *surface, const struct scout corner_scouts[4],
                          vec3 points[PACKET_SIZE]) {
    static const float across[PACKET_SIZE] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15},
                       down[PACKET_SIZE] = {6, 14, 10, 2, 12, 4, 0, 8, 9, 1, 5, 13, 3, 11, 15, 7};
    vec3 corners[4];
    float ridge = 0;
    for (int corner = 0; corner < 4; corner++) {
        corners[corner] =
            packet_point_before_hit(corner_scouts[corner].packet, corner_scouts[corner].lane);
        ridge = float_max(
            ridge, vec3_dot(vec3_subtract(surface->position, corners[corner]), surface->normal));
    }
    for (int index = 0; index < PACKET_SIZE; index++) {
        float share = (across[index] + 0.5f) / PACKET_SIZE;
        points[index] = vec3_add_scaled(vec3_blend(vec3_blend(corners[0], corners[1], share),
                                                   vec3_blend(corners[2], corners[3], share),
                                                   (down[index] + 0.5f) / PACKET_SIZE),
                                        surface->normal, ridge);
    }
}

static struct shading light_surface(struct shader *shader, const struct surface *surface,
                                    const struct scout *scouts, uint32_t count) {
    vec3 points[PACKET_SIZE];
    if (count > 1)
        spread_points(surface, scouts + 1, points);
    else
        points[0] = packet_point_before_hit(scouts->packet, scouts->lane);
    float width = frustum_footprint(pixel_width(shader, *scouts),
                                    vec3_subtract(surface->shading_normal, surface->relief),
                                    packet_direction(scouts->packet, scouts->lane));
    return frustum_diffuse_radiance(shader, (struct receiver){surface, width, points,
                                                              count > 1 ? PACKET_SIZE : 1, 1,
                                                              shader->seed, false});
}

static vec3 through_fog(const struct scene *scene, struct scout scout, vec3 radiance) {
    return scene->fog_density > 0
               ? vec3_blend(scene->fog_color, radiance,
                            scene_clarity(scene, scout.packet->distance[scout.lane]))
               : radiance;
}

static vec3 surface_radiance(const struct shader *shader, const struct surface *surface,
                             struct scout scout, vec3 white_radiance) {
    vec3 radiance =
        vec3_multiply(finish_diffuse(surface->finish, surface->vertex_color), white_radiance);
    if (frustum_shows_sources(shader))
        radiance = vec3_add(radiance, finish_emission(surface->finish, surface->is_back));
    return through_fog(shader->reader.lighting->scene, scout, radiance);
}

static struct shading shade_sky(const struct shader *shader, struct scout scout) {
    const struct scene *scene = shader->reader.lighting->scene;
    vec3 radiance = frustum_shows_sources(shader)
                        ? sky_radiance(&scene->dome, packet_direction(scout.packet, scout.lane),
                                       shader->pixel_angle_radians)
                        : vec3_all(0);
    return (struct shading){through_fog(scene, scout, radiance), INFINITY};
}

struct shading plain_shade(struct shader *shader, const struct scout *scouts, uint32_t count) {
    if (scouts->packet->body[scouts->lane] == NO_BODY)
        return shade_sky(shader, *scouts);
    struct finish painted;
    struct surface surface = painted_surface(shader, *scouts, &painted);
    struct shading shading = {.smooth_pixels = INFINITY};
    if (vec3_largest(surface.finish->diffuse) > 0)
        shading = light_surface(shader, &surface, scouts, count);
    shading.light = surface_radiance(shader, &surface, *scouts, shading.light);
    return shading;
}

struct shading plain_light(struct shader *shader, struct scout scout) {
    struct surface surface = rays_surface(shader->reader.lighting->scene, scout.packet, scout.lane);
    return surface.finish->is_unlit ? (struct shading){.smooth_pixels = INFINITY}
                                    : light_surface(shader, &surface, &scout, 1);
}

vec3 plain_paint(const struct shader *shader, struct scout scout, vec3 white_radiance) {
    struct finish painted;
    struct surface surface = painted_surface(shader, scout, &painted);
    return surface_radiance(shader, &surface, scout, white_radiance);
}
