#include "render/integrators/two_pass/plain.h"

static float pixel_width(const struct shader *shader, struct pilot pilot) {
    return shader->pixel_angle_radians * pilot.packet->distance[pilot.lane];
}

static struct surface textured_surface(const struct shader *shader, struct pilot pilot,
                                       struct bsdf *textured) {
    const struct scene *scene = shader->reader.lighting->scene;
    struct surface surface = rays_surface(scene, pilot.packet, pilot.lane);
    surface_texture(scene, &surface, packet_direction(pilot.packet, pilot.lane),
                    pixel_width(shader, pilot), textured);
    return surface;
}

/* The pilots lie at the pixel's corners, so shadows from them alone would have steps and dashes.
 * These points are Sobol's, each first few of them even, and clear of any ridge between the
 * corners. */
static void spread_points(const struct surface *surface, const struct pilot corner_pilots[4],
                          vec3 points[PACKET_SIZE]) {
    static const float across[PACKET_SIZE] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15},
                       down[PACKET_SIZE] = {6, 14, 10, 2, 12, 4, 0, 8, 9, 1, 5, 13, 3, 11, 15, 7};
    vec3 corners[4];
    float ridge = 0;
    for (int corner = 0; corner < 4; corner++) {
        corners[corner] =
            packet_point_before_hit(corner_pilots[corner].packet, corner_pilots[corner].lane);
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
                                    const struct pilot *pilots, uint32_t count) {
    vec3 points[PACKET_SIZE];
    if (count > 1)
        spread_points(surface, pilots + 1, points);
    else
        points[0] = packet_point_before_hit(pilots->packet, pilots->lane);
    float width = frustum_footprint(pixel_width(shader, *pilots),
                                    vec3_subtract(surface->shading_normal, surface->bump),
                                    packet_direction(pilots->packet, pilots->lane));
    return frustum_diffuse_radiance(shader, (struct receiver){surface, width, points,
                                                              count > 1 ? PACKET_SIZE : 1, 1,
                                                              shader->seed, false});
}

static vec3 through_fog(const struct scene *scene, struct pilot pilot, vec3 radiance) {
    return scene->fog_density > 0
               ? vec3_blend(scene->fog_color, radiance,
                            scene_clarity(scene, pilot.packet->distance[pilot.lane]))
               : radiance;
}

static vec3 surface_radiance(const struct shader *shader, const struct surface *surface,
                             struct pilot pilot, vec3 white_radiance) {
    vec3 radiance =
        vec3_multiply(bsdf_diffuse(surface->bsdf, surface->vertex_color), white_radiance);
    if (frustum_shows_sources(shader))
        radiance = vec3_add(radiance, bsdf_emission(surface->bsdf, surface->is_back));
    return through_fog(shader->reader.lighting->scene, pilot, radiance);
}

static struct shading shade_sky(const struct shader *shader, struct pilot pilot) {
    const struct scene *scene = shader->reader.lighting->scene;
    vec3 radiance = frustum_shows_sources(shader)
                        ? sky_radiance(&scene->dome, packet_direction(pilot.packet, pilot.lane),
                                       shader->pixel_angle_radians)
                        : vec3_all(0);
    return (struct shading){through_fog(scene, pilot, radiance), INFINITY};
}

struct shading plain_shade(struct shader *shader, const struct pilot *pilots, uint32_t count) {
    if (pilots->packet->instance[pilots->lane] == NO_INSTANCE)
        return shade_sky(shader, *pilots);
    struct bsdf textured;
    struct surface surface = textured_surface(shader, *pilots, &textured);
    struct shading shading = {.smooth_pixels = INFINITY};
    if (vec3_largest(surface.bsdf->diffuse) > 0)
        shading = light_surface(shader, &surface, pilots, count);
    shading.light = surface_radiance(shader, &surface, *pilots, shading.light);
    return shading;
}

struct shading plain_light(struct shader *shader, struct pilot pilot) {
    struct surface surface = rays_surface(shader->reader.lighting->scene, pilot.packet, pilot.lane);
    return surface.bsdf->is_unlit ? (struct shading){.smooth_pixels = INFINITY}
                                  : light_surface(shader, &surface, &pilot, 1);
}

vec3 plain_texture(const struct shader *shader, struct pilot pilot, vec3 white_radiance) {
    struct bsdf textured;
    struct surface surface = textured_surface(shader, pilot, &textured);
    return surface_radiance(shader, &surface, pilot, white_radiance);
}
