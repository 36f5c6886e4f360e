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

/* How far the normal turns within a width of the point. */
static float turn_within(const struct scene *scene, const struct surface *surface, float width) {
    const struct instance *instance = &scene->instances[surface->instance_index];
    const vec3 *normals = instance->mesh->normals;
    const uint32_t *vertices = instance->mesh->triangles[surface->triangle];
    vec3 corners[3];
    instance_triangle_corners(instance, surface->triangle, corners);
    float curvature = 0;
    for (int from = 0, to = 2; normals && from < 3; to = from++)
        curvature =
            float_max(curvature, vec3_distance(normals[vertices[from]], normals[vertices[to]]) /
                                     (vec3_distance(corners[from], corners[to]) + 1e-30f));
    return curvature * width + vec3_length(surface->bump);
}

static struct sighting ray_on(const struct finder *finder, const struct sighting *from,
                              const struct surface *surface, struct lobe_sample sample) {
    float spread = vec3_equal(sample.direction, from->direction)
                       ? 0
                       : 2 * turn_within(finder->set, surface, SIGHTING_PIXELS * from->width);
    return (struct sighting){surface_ray_origin(surface, sample.direction),
                             sample.direction,
                             .weight = from->weight * vec3_mean(sample.weight),
                             .width = from->width,
                             .spread = from->spread + spread,
                             .square = from->square};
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
    enum lobe lobe = lobes_pick(&response->lobes, lobes, sample_sobol(from->square, finder->seed),
                                bits_to_unit(hash_combine(finder->seed, from->square)), &sample);
    if (lobe == LOBE_COUNT)
        return;
    struct sighting ray = ray_on(finder, from, surface, sample);
    struct packet packet;
    ray.is_gloss = true;
    ray.spread += lobes_roughness(&response->lobes, lobe);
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
            ray.weight *
            vec3_mean(sighting_patch_radiance(finder->job->reader->lighting, &packet, 0));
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
        struct sighting next = ray_on(
            finder, &ray, &surface, lobes_sample(&response.lobes, lobe, (struct square_point){0}));
        if (next.weight > LEAST_SIGHTING_WEIGHT)
            follow(finder, next, has_turned || lobe != LOBE_THROUGH, depth + 1);
    }
}

/* No two share a row or a column of the square, so that they find a wire at any slope. */
static void cast_scouts(const struct finder *finder, uint32_t square, struct packet *packet) {
    uint32_t x = finder->job->left + square % SQUARES_ALONG * SIGHTING_PIXELS,
             y = finder->job->top + square / SQUARES_ALONG * SIGHTING_PIXELS;
    packet_clear(packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        struct square_point point =
            lane ? sample_lattice((uint32_t)lane - 1, PACKET_SIZE - 1, hash_combine(x, y))
                 : (struct square_point){0.5f, 0.5f};
        lens_aim(finder->job->lens,
                 (struct lens_sample){.x = (float)x + SIGHTING_PIXELS * point.u,
                                      .y = (float)y + SIGHTING_PIXELS * point.v},
                 packet, lane);
    }
    packet_set_unseen(packet, HIDDEN_FROM_CAMERA);
    rays_intersect(finder->set, packet);
    finder->job->reader->statistics.ray_count[STAGE_PIXELS] += PACKET_SIZE;
}

/* The lanes that end well before the plane that the first one meets. */
static unsigned lanes_in_front(const struct packet *packet, struct pixel_cone cone) {
    bool is_sky = packet->instance[0] == NO_INSTANCE;
    vec3 normal = is_sky ? vec3_all(0) : vec3_normalize(packet_normal(packet, 0));
    unsigned lanes = 0;
    for (int lane = 1; lane < PACKET_SIZE; lane++)
        if (packet->instance[lane] != NO_INSTANCE && packet->distance[lane] < packet->distance[0])
            lanes |=
                (unsigned)(is_sky || fabsf(vec3_dot(vec3_subtract(packet_hit_point(packet, lane),
                                                                  packet_hit_point(packet, 0)),
                                                    normal)) >
                                         SIGHTING_MARGIN_PIXELS *
                                             pixel_cone_width(cone, packet->distance[lane]))
                << lane;
    return lanes;
}

/* By its middle, and by one more ray if something thin passes before that. */
static void sight_square(struct finder *finder, uint32_t square, struct pixel_cone cone) {
    struct packet packet;
    cast_scouts(finder, square, &packet);
    unsigned in_front = lanes_in_front(&packet, cone);
    float share = (float)__builtin_popcount(in_front) / PACKET_SIZE;
    for (int turn = 0; turn < 1 + (in_front != 0); turn++) {
        int lane = turn ? __builtin_ctz(in_front) : 0;
        follow(finder,
               (struct sighting){packet_origin(&packet, lane), packet_direction(&packet, lane),
                                 .weight = turn ? share : 1 - share,
                                 .width = pixel_cone_width(cone, 0), .square = (uint8_t)square},
               false, 0);
    }
}

bool sightings_find(struct sightings *sightings, const struct sighting_job *job) {
    struct lighting *now = job->reader->lighting;
    struct pixel_cone cone = eye_pixel_cone(job->lens->views, job->left, job->top);
    struct finder finder = {
        job, sightings, now->still_scene, cone.angle_radians, hash_combine(job->left, job->top),
        true};
    job->reader->lighting = now->still;
    for (uint32_t square = 0; square < SQUARE_COUNT; square++)
        sight_square(&finder, square, cone);
    job->reader->lighting = now;
    sightings->is_found = true;
    return finder.has_memory;
}

vec3 sighting_patch_radiance(const struct lighting *lighting, const struct packet *packet,
                             int lane) {
    if (packet->instance[lane] == NO_INSTANCE)
        return sky_radiance_below_ceiling(&lighting->scene->dome, packet_direction(packet, lane));
    uint32_t patch = patch_set_find_hit(lighting->patches, lighting->scene, packet, lane);
    return color4_to_vec3(lighting->solution.sent[target_with_lamp(lighting->patches, patch)] +
                          lighting->sources.terms[patch].virtual_light);
}
