#include "render/integrators/two_pass/light_probes.h"

#include "geometry/scene/rays.h"
#include "geometry/scene/sweep.h"
#include "render/integrators/two_pass/response.h"
#include "render/integrators/two_pass/shutter_tolerances.h"
#include "render/integrators/two_pass/tiles.h"

static bool shows_beyond(const struct bsdf *bsdf) {
    return bsdf->is_sharp || bsdf->lets_through || bsdf->glass > 0;
}

struct placing {
    const struct scene *scene;
    struct light_probe *probes;
    float pixel_angle_radians;
};

/* The ray goes on by the chance that the surface shows something else. */
static bool place_probe(void *context, struct packet *packet, int lane, int depth) {
    const struct placing *placing = context;
    struct light_probe *probe = &placing->probes[lane];
    if (packet->instance[lane] == NO_INSTANCE)
        return false;
    const struct instance *instance = &placing->scene->instances[packet->instance[lane]];
    vec3 direction = packet_direction(packet, lane);
    struct surface surface = rays_surface(placing->scene, packet, lane);
    *probe = (struct light_probe){.instance_index = surface.instance_index,
                                  .triangle = surface.triangle,
                                  .u = surface.u,
                                  .v = surface.v,
                                  .direction = direction,
                                  .weight = probe->weight,
                                  .width = probe->width +
                                           placing->pixel_angle_radians * packet->distance[lane],
                                  .is_back = surface.is_back,
                                  .is_dragged = instance->is_moving && shows_beyond(surface.bsdf),
                                  .seed = probe->seed};
    if (instance->is_moving || surface.bsdf->is_matte || depth == MOST_PROBE_BOUNCES)
        return false;
    struct bsdf textured;
    struct lobes lobes;
    struct lobe_sample sample;
    surface_texture(placing->scene, &surface, direction, probe->width, &textured);
    surface_lobes(&surface, surface.bsdf, direction, &lobes);
    uint32_t seed = hash_combine(probe->seed, (uint32_t)depth);
    enum lobe lobe =
        lobes_pick(&lobes, ALL_LOBES, plastic_point(0, seed), bits_to_unit(seed), &sample);
    if (lobe > LOBE_CLEARCOAT)
        return false;
    probe->instance_index = NO_INSTANCE;
    probe->weight *= vec3_mean(sample.weight);
    packet_set_ray(packet, lane, surface_ray_origin(&surface, sample.direction), sample.direction,
                   RAY_FOREVER);
    return true;
}

void light_probes_for_tile(const struct scene *scene, const struct lens *lens, uint32_t left,
                           uint32_t top, struct light_probe probes[PACKET_SIZE]) {
    struct packet packet;
    float times[PACKET_SIZE];
    uint32_t seed = hash_combine(left, top);
    struct pixel_cone cone = eye_pixel_cone(lens->views, left, top);
    packet_clear(&packet);
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        struct square_point place = sample_sobol(lane, seed);
        times[lane] = bits_to_unit(seed + lane * 0x9e3779b9u);
        lens_aim(lens,
                 (struct lens_sample){(float)left + TILE_SIZE * place.u,
                                      (float)top + TILE_SIZE * place.v, plastic_point(lane, seed),
                                      times[lane]},
                 &packet, (int)lane);
        probes[lane] = (struct light_probe){.instance_index = NO_INSTANCE,
                                            .weight = 1,
                                            .width = pixel_cone_width(cone, 0),
                                            .seed = hash_combine(seed, lane)};
    }
    packet.times = scene->is_swept ? times : NULL;
    rays_intersect(scene, &packet);
    sweep_settle_hits(scene, &packet);
    rays_follow(scene, &packet, place_probe, &(struct placing){scene, probes, cone.angle_radians});
}

static struct surface surface_under(const struct scene *scene, const struct light_probe *probe) {
    vec3 corners[3];
    instance_triangle_corners(&scene->instances[probe->instance_index], probe->triangle, corners);
    struct surface surface =
        surface_on_triangle(scene, probe->instance_index, probe->triangle,
                            vec3_add_scaled(vec3_blend(corners[0], corners[1], probe->u),
                                            vec3_subtract(corners[2], corners[0]), probe->v));
    return probe->is_back ? surface_other_side(surface) : surface;
}

void light_probes_for_instance(const struct scene *scene, const struct lens *lens,
                               uint32_t instance_index, struct light_probe probes[PACKET_SIZE]) {
    const struct instance *instance = &scene->instances[instance_index];
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        vec3 place =
            sample_triangle(vec3_make(1, 0, 0), vec3_make(0, 1, 0), plastic_point(lane + 1, 0));
        struct light_probe *probe = &probes[lane];
        *probe =
            (struct light_probe){.instance_index = instance_index,
                                 .triangle = (uint32_t)((uint64_t)instance->mesh->triangle_count *
                                                        (2 * lane + 1) / 2 / PACKET_SIZE),
                                 .u = place.x,
                                 .v = place.y,
                                 .weight = 1,
                                 .seed = hash_combine(instance_index, lane)};
        struct surface surface = surface_under(scene, probe);
        vec3 way = view_way_to(lens->views, surface.position);
        probe->direction = vec3_normalize(way);
        probe->width = view_step_at(lens->views, surface.position);
        probe->is_back = vec3_dot(way, surface.normal) > 0;
        probe->is_dragged = shows_beyond(surface.bsdf);
    }
}

/* The share of the hemisphere that movers leave open. The rays turn with the probe's instance. */
static float open_share(const struct scene *scene, const struct surface *surface, uint32_t seed,
                        uint64_t *ray_count) {
    const struct affine *rigid = &scene->instances[surface->instance_index].rigid;
    struct packet packet;
    packet_clear(&packet);
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        struct square_point point = sample_sobol(lane, seed), circle = circle_point(point.v);
        float height = 2 * point.u - 1, radius = sqrtf(1 - height * height);
        vec3 on_sphere =
            affine_direction(rigid, vec3_make(radius * circle.u, radius * circle.v, height));
        packet_set_ray(&packet, (int)lane, surface_ray_origin(surface, surface->normal),
                       vec3_normalize(vec3_add_scaled(on_sphere, surface->normal, 1.01f)),
                       RAY_FOREVER);
    }
    *ray_count += (uint64_t)__builtin_popcount(rays_intersect_moving(scene, &packet));
    int count = 0;
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        count += packet.instance[lane] == NO_INSTANCE;
    return (float)count / PACKET_SIZE;
}

static vec3 light_on_white(const struct lighting *lighting, const struct surface *surface,
                           uint32_t seed, uint64_t *ray_count) {
    vec3 origin = surface_ray_origin(surface, surface->normal);
    struct direct_query query = {.position = origin,
                                 .normal = surface->shading_normal,
                                 .origins = &origin,
                                 .origin_count = 1,
                                 .seed = seed,
                                 .settings = {PROBE_RAY_COUNT, 0, PROBE_LAMP_COUNT}};
    return vec3_add_scaled(
        radiance_from_irradiance(
            direct_light(lighting->scene, &lighting->sources.lamps, &query, ray_count).value),
        lighting_ambient(lighting, surface), open_share(lighting->scene, surface, seed, ray_count));
}

static vec3 estimate_radiance(const struct light_probe *probe, const struct lighting *lighting,
                              const struct pixel_settings *settings, struct surface surface,
                              uint64_t *ray_count) {
    struct bsdf textured;
    struct response response;
    surface_texture(lighting->scene, &surface, probe->direction, probe->width, &textured);
    response_prepare(&response, settings, &surface, probe->direction);
    vec3 radiance = bsdf_emission(surface.bsdf, surface.is_back);
    if (response.needs_light) {
        struct shading white = {.light =
                                    light_on_white(lighting, &surface, probe->seed, ray_count)};
        struct surface behind = surface_other_side(surface);
        if (surface.bsdf->translucent > 0)
            white.light =
                vec3_blend(white.light, light_on_white(lighting, &behind, probe->seed, ray_count),
                           surface.bsdf->translucent);
        radiance = vec3_add(
            radiance, response_radiance(&response, &lighting->sources.lamps, &surface, &white));
    }
    if (!response.has_gloss)
        return radiance;
    struct gloss_pixel layers[GLOSS_LAYER_COUNT];
    gloss_clear(layers);
    struct sight sight = {
        .direction = probe->direction, .weight = vec3_all(1), .path_length = RAY_FOREVER};
    return vec3_add(radiance, response_add_gloss(&response, lighting, &surface, &sight, layers));
}

/* sRGB is nearly a square root. Past white, a change still counts in the mean, by its ratio. */
static float level_of(const struct viewing *viewing, float radiance) {
    float exposed = viewing_expose(viewing, float_max(radiance, 0));
    return 255 * (exposed < 1 ? sqrtf(exposed) : 1 + logf(exposed) / 2);
}

void light_probe_look(struct light_probe *probe, const struct lighting *lighting,
                      const struct pixel_settings *settings, uint64_t *ray_count) {
    const struct scene *scene = lighting->scene;
    if (probe->instance_index == NO_INSTANCE ||
        !scene->instances[probe->instance_index].is_visible ||
        probe->triangle >= scene->instances[probe->instance_index].mesh->triangle_count)
        return;
    struct surface surface = surface_under(scene, probe);
    vec3 levels = estimate_radiance(probe, lighting, settings, surface, ray_count);
    for (int channel = 0; channel < 3; channel++)
        levels.axis[channel] = level_of(&scene->viewing, probe->weight * levels.axis[channel]);
    if (probe->look_count++) {
        probe->change_levels +=
            float_max(vec3_largest(vec3_abs(vec3_subtract(levels, probe->levels))), 0);
        probe->way_pixels +=
            float_max(vec3_distance(surface.position, probe->position) / probe->width, 0);
    }
    probe->levels = levels;
    probe->position = surface.position;
}
