#include "render/integrators/two_pass/sightings.h"

#include "geometry/base/array.h"
#include "radiosity/elements/shading.h"
#include "render/integrators/two_pass/response.h"

struct finder {
    const struct sighting_job *job;
    struct sightings *sightings;
    const struct scene *set;
    float pixel_angle_radians;
    uint32_t seed;
    bool has_memory;
};

/* Returns its index. */
static size_t cast(struct finder *finder, struct sighting ray, bool has_turned,
                   struct packet *packet) {
    packet_clear(packet);
    packet_set_ray(packet, 0, ray.origin, ray.direction, RAY_FOREVER);
    packet_set_unseen(packet, has_turned ? HIDDEN_FROM_REFLECTION : HIDDEN_FROM_CAMERA);
    rays_intersect(finder->set, packet);
    finder->job->reader->statistics.ray_count[STAGE_PIXELS]++;
    ray.distance = packet->distance[0];
    ray.instance_index = packet->instance[0];
    if (ray.instance_index != NO_INSTANCE) {
        ray.triangle = packet->triangle[0];
        ray.u = packet->u[0];
        ray.v = packet->v[0];
        ray.is_back = packet_hits_back(packet, 0);
        ray.width += finder->pixel_angle_radians * ray.distance;
    }
    struct sightings *sightings = finder->sightings;
    finder->has_memory = finder->has_memory &&
                         ARRAY_RESERVE(sightings->items, sightings->capacity, sightings->count + 1);
    if (finder->has_memory)
        sightings->items[sightings->count++] = ray;
    return sightings->count - 1;
}

static struct sighting ray_on(const struct sighting *from, const struct surface *surface,
                              struct lobe_sample sample) {
    return (struct sighting){
        surface_ray_origin(surface, sample.direction),
        sample.direction,
        .weight = from->weight * vec3_mean(sample.weight),
        .width = from->width,
        .square = from->square,
        .is_bent = from->is_bent ||
                   (vec3_dot(surface->normal, surface->shading_normal) < FLAT_SIGHTING_COSINE &&
                    !vec3_equal(sample.direction, from->direction))};
}

/* Gloss counts as gathered light, whose change it is taken to share. */
static void light_sighting(const struct finder *finder, struct sighting *sighting,
                           const struct surface *surface, const struct response *response) {
    struct lighting_reader *reader = finder->job->reader;
    struct surface smooth = *surface;
    smooth.shading_normal = surface_smooth_normal(surface);
    smooth.bump = vec3_all(0);
    struct receiver receiver = {
        &smooth,
        shading_footprint(SIGHTING_PIXELS * sighting->width, surface, sighting->direction),
        &surface->position,
        1,
        sighting->weight,
        .seed = finder->seed};
    struct supplies light = interpolate_supplies(reader, &receiver, true);
    sighting->from_lamps = vec3_mean(light.lamps.direct);
    float gathered = vec3_mean(light.gathered.irradiance), diffuse = vec3_mean(response->diffuse),
          albedo = diffuse;
    for (enum lobe lobe = 0; !response->is_matte && lobe < LOBE_DIFFUSE; lobe++)
        albedo +=
            response->followed_lobes >> lobe & 1 ? 0 : vec3_mean(response->lobes.albedos[lobe]);
    sighting->is_lit = true;
    sighting->gathered = sighting->weight * albedo * gathered / PI_F;
    sighting->gloss =
        response->has_gloss ? sighting->weight * (albedo - diffuse) * gathered / PI_F : 0;
    finder->sightings->radiances[sighting->square] +=
        sighting->gathered +
        sighting->weight * (albedo * vec3_mean(light.lamps.irradiance) / PI_F +
                            vec3_mean(bsdf_emission(surface->bsdf, surface->is_back)));
}

static void sample_gloss(struct finder *finder, const struct sighting *from,
                         const struct surface *surface, const struct response *response) {
    unsigned lobes = 0;
    for (enum lobe lobe = 0; lobe < LOBE_DIFFUSE; lobe++)
        lobes |= (unsigned)(response->gloss_shares[lobe] > 0) << lobe;
    struct lobe_sample sample;
    if (lobes_pick(&response->lobes, lobes, sample_sobol(from->square, finder->seed),
                   bits_to_unit(hash_combine(finder->seed, from->square)), &sample) == LOBE_COUNT)
        return;
    struct sighting ray = ray_on(from, surface, sample);
    struct packet packet;
    ray.is_gloss = true;
    cast(finder, ray, true, &packet);
}

static void follow(struct finder *finder, struct sighting ray, bool has_turned, int depth) {
    struct packet packet;
    size_t index = cast(finder, ray, has_turned, &packet);
    if (!finder->has_memory)
        return;
    ray = finder->sightings->items[index];
    if (ray.instance_index == NO_INSTANCE) {
        finder->sightings->radiances[ray.square] +=
            ray.weight * sighting_patch_radiance(finder->job->reader->lighting, &packet, 0);
        return;
    }
    struct surface surface = rays_surface(finder->set, &packet, 0);
    struct bsdf textured;
    struct response response;
    surface_texture(finder->set, &surface, ray.direction, SIGHTING_PIXELS * ray.width, &textured);
    response_prepare(&response, finder->job->settings, &surface, ray.direction);
    if (response.needs_light || response.has_gloss)
        light_sighting(finder, &finder->sightings->items[index], &surface, &response);
    if (response.has_gloss)
        sample_gloss(finder, &ray, &surface, &response);
    for (unsigned rest = depth < MOST_SIGHTING_DEPTH ? response.followed_lobes : 0; rest;
         rest &= rest - 1) {
        enum lobe lobe = (enum lobe)__builtin_ctz(rest);
        struct sighting next =
            ray_on(&ray, &surface, lobes_sample(&response.lobes, lobe, (struct square_point){0}));
        if (next.weight > LEAST_SIGHTING_WEIGHT)
            follow(finder, next, has_turned || lobe != LOBE_THROUGH, depth + 1);
    }
}

bool sightings_find(struct sightings *sightings, const struct sighting_job *job) {
    struct lighting *now = job->reader->lighting;
    struct pixel_cone cone = eye_pixel_cone(job->lens->views, job->left, job->top);
    struct finder finder = {
        job, sightings, now->still_scene, cone.angle_radians, hash_combine(job->left, job->top),
        true};
    job->reader->lighting = now->still;
    for (uint32_t square = 0; square < SQUARE_COUNT; square++) {
        uint32_t x = job->left + square % SQUARES_ALONG * SIGHTING_PIXELS,
                 y = job->top + square / SQUARES_ALONG * SIGHTING_PIXELS;
        struct packet packet;
        lens_aim(job->lens,
                 (struct lens_sample){(float)x + SIGHTING_PIXELS / 2.0f,
                                      (float)y + SIGHTING_PIXELS / 2.0f,
                                      .aperture = plastic_point(square, finder.seed)},
                 &packet, 0);
        follow(&finder,
               (struct sighting){packet_origin(&packet, 0), packet_direction(&packet, 0),
                                 .weight = 1, .width = pixel_cone_width(cone, 0),
                                 .square = (uint8_t)square},
               false, 0);
    }
    job->reader->lighting = now;
    sightings->is_found = true;
    return finder.has_memory;
}

float sighting_patch_radiance(const struct lighting *lighting, const struct packet *packet,
                              int lane) {
    if (packet->instance[lane] == NO_INSTANCE)
        return vec3_mean(
            sky_radiance_below_ceiling(&lighting->scene->dome, packet_direction(packet, lane)));
    uint32_t patch = patch_set_find_hit(lighting->patches, lighting->scene, packet, lane);
    return vec3_mean(
        color4_to_vec3(lighting->solution.sent[target_with_lamp(lighting->patches, patch)]));
}
