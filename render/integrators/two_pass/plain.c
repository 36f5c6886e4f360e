#include "render/integrators/two_pass/plain.h"

#include "render/integrators/two_pass/response.h"

/* A whole pixel among a crowd is lit with the care that half of one at an edge is. */
#define CROWDED_IMPORTANCE 0.5f

static float pixel_width(const struct shader *shader, struct pilot pilot) {
    return pixel_cone_width(shader->cone, pilot.packet->distance[pilot.lane]);
}

static struct surface textured_surface(const struct shader *shader, struct pilot pilot,
                                       struct bsdf *textured) {
    const struct scene *scene = shader->reader.lighting->scene;
    struct surface surface = rays_surface(scene, pilot.packet, pilot.lane);
    surface_texture(scene, &surface, packet_direction(pilot.packet, pilot.lane),
                    pixel_width(shader, pilot), textured);
    if (tally_is_hole(&shader->tally, scene, surface.bsdf, 0)) {
        *textured = parts_stand_in(surface.bsdf);
        surface.bsdf = textured;
    }
    return surface;
}

/* How far the corners lie off the faces that the pilots met. The faces between those fold no more
 * than that, so none rises higher above a point between the corners. */
static float ridge_height(const struct pilot *pilots, uint32_t count, const vec3 corners[4]) {
    float ridge = 0;
    for (const struct pilot *pilot = pilots; pilot < pilots + count; pilot++) {
        if (pilot > pilots &&
            pilot->packet->triangle[pilot->lane] == pilots->packet->triangle[pilots->lane])
            continue;
        vec3 point = packet_hit_point(pilot->packet, pilot->lane),
             normal = vec3_normalize(packet_normal(pilot->packet, pilot->lane));
        for (int corner = 0; corner < 4; corner++)
            ridge =
                float_max(fabsf(vec3_dot(vec3_subtract(point, corners[corner]), normal)), ridge);
    }
    return ridge;
}

/* The pilots lie at the pixel's corners, so shadows from them alone would have steps and dashes.
 * These points are Sobol's, each first few of them even, and clear of any ridge between the
 * corners. */
static void spread_points(const struct surface *surface, const struct pilot *pilots, uint32_t count,
                          vec3 corners[4], vec3 points[PACKET_SIZE]) {
    static const float across[PACKET_SIZE] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15},
                       down[PACKET_SIZE] = {6, 14, 10, 2, 12, 4, 0, 8, 9, 1, 5, 13, 3, 11, 15, 7};
    for (int corner = 0; corner < 4; corner++)
        corners[corner] =
            packet_point_before_hit(pilots[1 + corner].packet, pilots[1 + corner].lane);
    float ridge = ridge_height(pilots, count, corners);
    for (int index = 0; index < PACKET_SIZE; index++) {
        float share = (across[index] + 0.5f) / PACKET_SIZE;
        points[index] = vec3_add_scaled(vec3_blend(vec3_blend(corners[0], corners[1], share),
                                                   vec3_blend(corners[2], corners[3], share),
                                                   (down[index] + 0.5f) / PACKET_SIZE),
                                        surface->normal, ridge);
    }
    for (int corner = 0; corner < 4; corner++)
        corners[corner] = vec3_add_scaled(corners[corner], surface->normal, ridge);
}

static struct shading light_surface(struct shader *shader, const struct surface *surface,
                                    const struct pilot *pilots, uint32_t count) {
    vec3 corners[4], points[PACKET_SIZE];
    if (count > 1)
        spread_points(surface, pilots, count, corners, points);
    else
        points[0] = packet_point_before_hit(pilots->packet, pilots->lane);
    float width = shading_footprint(pixel_width(shader, *pilots), surface,
                                    packet_direction(pilots->packet, pilots->lane));
    return shading_of_white(
        &shader->reader, &(struct receiver){surface, width, points, count > 1 ? PACKET_SIZE : 1,
                                            shader->is_in_crowd ? CROWDED_IMPORTANCE : 1,
                                            shader->seed, .corners = count > 1 ? corners : NULL});
}

static vec3 through_fog(const struct shader *shader, struct pilot pilot, vec3 radiance) {
    const struct scene *scene = shader->reader.lighting->scene;
    return scene->fog_density > 0
               ? vec3_blend(lighting_fog_color(shader->reader.lighting), radiance,
                            scene_clarity(scene, pilot.packet->distance[pilot.lane]))
               : radiance;
}

/* `seen` lacks its weight. Without a surface, its emission is the sky's. */
static void tally_pixel(struct shader *shader, struct pilot pilot, struct sighted_surface seen) {
    const struct lighting *lighting = shader->reader.lighting;
    float clarity =
        seen.is_hole ? 1 : scene_clarity(lighting->scene, pilot.packet->distance[pilot.lane]);
    struct pixel_tally *pixel = shader->tally.pixels;
    *pixel = (struct pixel_tally){
        .sum.emission = vec3_scale(lighting_fog_color(lighting), 1 - clarity), .weight = 1};
    seen.weight = vec3_all(clarity);
    if (seen.is_hole && !seen.surface)
        pixel->sum.clear = 1;
    else
        tally_surface(&pixel->sum, &seen);
}

static vec3 surface_radiance(struct shader *shader, const struct surface *surface,
                             const struct response *response, struct pilot pilot,
                             const struct shading *white) {
    const struct scene *scene = shader->reader.lighting->scene;
    vec3 radiance =
        response_radiance(response, &shader->reader.lighting->sources.lamps, surface, white);
    vec3 emission =
        shader_shows_sources(shader) ? bsdf_emission(surface->bsdf, surface->is_back) : vec3_all(0);
    bool is_hole = tally_is_hole(&shader->tally, scene, surface->bsdf, 0);
    if (shader->tally.film_parts)
        tally_pixel(shader, pilot,
                    (struct sighted_surface){surface, is_hole, .emission = emission,
                                             .reflectance = response->diffuse, .white = white});
    if (is_hole)
        return vec3_all(0);
    radiance = vec3_add(radiance, emission);
    if (response->has_gloss) {
        float distance = pilot.packet->distance[pilot.lane];
        struct sight sight = {.direction = packet_direction(pilot.packet, pilot.lane),
                              .weight = vec3_all(scene_clarity(scene, distance)),
                              .path_length = shader->cone.lead + distance,
                              .width = pixel_width(shader, pilot),
                              .fills_pixel = true};
        response_add_gloss(response, shader->reader.lighting, surface, &sight,
                           shader_gloss(shader, 0));
    }
    return through_fog(shader, pilot, radiance);
}

/* False if the surface needs a frustum. */
static bool respond(const struct shader *shader, const struct surface *surface, struct pilot pilot,
                    struct response *response) {
    response_prepare(response, &shader->settings, surface,
                     packet_direction(pilot.packet, pilot.lane));
    return !response->followed_lobes &&
           vec3_largest(surface_medium_before(surface, vec3_all(0))) <= 0;
}

static struct shading shade_sky(struct shader *shader, struct pilot pilot) {
    const struct scene *scene = shader->reader.lighting->scene;
    bool is_hole = tally_is_hole(&shader->tally, scene, NULL, 0);
    vec3 radiance = shader_shows_sources(shader) && !is_hole
                        ? sky_radiance(&scene->dome, packet_direction(pilot.packet, pilot.lane),
                                       shader->cone.angle_radians)
                        : vec3_all(0);
    if (shader->tally.film_parts)
        tally_pixel(shader, pilot,
                    (struct sighted_surface){.is_hole = is_hole, .emission = radiance});
    return (struct shading){.light = is_hole ? radiance : through_fog(shader, pilot, radiance),
                            .smooth_pixels = INFINITY};
}

bool plain_shade(struct shader *shader, const struct pilot *pilots, uint32_t count,
                 struct shading *pixel) {
    if (pilots->packet->instance[pilots->lane] == NO_INSTANCE) {
        *pixel = shade_sky(shader, *pilots);
        return true;
    }
    struct bsdf textured;
    struct surface surface = textured_surface(shader, *pilots, &textured);
    struct response response;
    if (!respond(shader, &surface, *pilots, &response))
        return false;
    *pixel = response.needs_light ? light_surface(shader, &surface, pilots, count)
                                  : (struct shading){.smooth_pixels = INFINITY};
    pixel->light = surface_radiance(shader, &surface, &response, *pilots, pixel);
    return true;
}

struct shading plain_light(struct shader *shader, struct pilot pilot) {
    struct surface surface = rays_surface(shader->reader.lighting->scene, pilot.packet, pilot.lane);
    return !response_may_need_light(&shader->settings, surface.bsdf) &&
                   !(surface.bsdf->visibility & VISIBLE_AS_CATCHER)
               ? (struct shading){.smooth_pixels = INFINITY}
               : light_surface(shader, &surface, &pilot, 1);
}

bool plain_finish(struct shader *shader, struct pilot pilot, const struct shading *white,
                  vec3 *radiance) {
    struct bsdf textured;
    struct surface surface = textured_surface(shader, pilot, &textured);
    struct response response;
    if (!respond(shader, &surface, pilot, &response))
        return false;
    *radiance = surface_radiance(shader, &surface, &response, pilot, white);
    return true;
}
