#include "render/integrators/path/emitters.h"

#include <stdlib.h>

/* A sun narrower than this sine, a twentieth of a degree across, is taken as a point. */
#define SMALLEST_SUN 4e-4f

static bool has_textured_lamp(const struct scene *scene) {
    for (const struct instance *instance = scene->instances;
         instance < scene->instances + scene->instance_count; instance++)
        for (uint32_t index = 0; index < instance->mesh->material_count; index++)
            if (instance->bsdfs[index].variations &&
                vec3_largest(instance->bsdfs[index].emission) > 0)
                return true;
    return false;
}

bool emitters_update(struct emitters *emitters, const struct scene *scene) {
    const struct lamps *lamps = &emitters->lamps;
    emitters->scene = scene;
    emitters->lamps.ignores_maps = true;
    emitters->has_maps = has_textured_lamp(scene);
    if (!lamps_build(&emitters->lamps, scene, 0) ||
        (scene->dome.map && !emitters->sky_table.sums &&
         !sky_table_build(&emitters->sky_table, scene->dome.map)))
        return false;
    emitters->powers[EMITTERS_SKY_MAP] = (float)sky_table_power(&emitters->sky_table);
    emitters->powers[EMITTERS_NEAR] = lamps->leaf_count ? lamps->nodes[lamps->sun_count].power : 0;
    emitters->powers[EMITTERS_SUNS] = 0;
    for (size_t index = 0; index < lamps->sun_count; index++)
        emitters->powers[EMITTERS_SUNS] += lamps->nodes[index].power;
    return true;
}

void emitters_clear(struct emitters *emitters) {
    lamps_clear(&emitters->lamps);
    free(emitters->sky_table.sums);
}

/* The solid angle of a cone, over pi times its squared sine. */
static float cone_excess(float sine) {
    return 2 / (1 + sqrtf(float_max(1 - sine * sine, 0)));
}

/* Lamps are picked by power, so a unit of area has the chance radiance / power. The lamp's cosine
 * is left out: any weights that both strategies agree on are unbiased, and so they agree for a
 * sphere too, which one takes as round and the other as facets. */
static float near_density(const struct emitters *emitters, float radiance, float distance) {
    return radiance / emitters->powers[EMITTERS_NEAR] * distance * distance;
}

static float sun_density(const struct emitters *emitters, const struct lamp *sun) {
    return sun->radius < SMALLEST_SUN
               ? INFINITY
               : sun->power / emitters->powers[EMITTERS_SUNS] /
                     (PI_F * sun->radius * sun->radius * cone_excess(sun->radius));
}

/* A shadow ray stops short of a sphere. This is how far a ray of chance would go. */
static float distance_to_lamp(const struct lamp *lamp, vec3 position, struct lamp_sample sample) {
    if (lamp->shape != LAMP_SPHERE)
        return sample.distance;
    vec3 toward = vec3_subtract(lamp->center, position),
         miss = vec3_cross(toward, sample.direction);
    return vec3_dot(toward, sample.direction) -
           sqrtf(float_max(lamp->radius * lamp->radius - vec3_dot(miss, miss), 0));
}

static struct emitter_sample sample_sky(const struct emitters *emitters,
                                        const struct mirror *mirror, struct square_point point,
                                        float choice) {
    const struct sky *sky = &emitters->scene->dome;
    vec3 direction = sky_table_sample(&emitters->sky_table, sky, point, choice);
    float density = sky_table_density(&emitters->sky_table, sky, direction);
    if (!isnormal(density))
        return (struct emitter_sample){0};
    vec3 light = vec3_scale(sky_radiance(sky, direction, 0), 1 / density);
    return (struct emitter_sample){
        .direction = mirror ? mirror_direction(mirror, direction) : direction,
        .distance = RAY_FOREVER,
        .light = mirror ? vec3_multiply(light, mirror_reflectance(mirror, direction)) : light,
        .density = density};
}

struct emitter_sample emitters_sample(const struct emitters *emitters, enum emitter_group group,
                                      const struct mirror *mirror, vec3 position,
                                      struct square_point point, float choice) {
    if (group == EMITTERS_SKY_MAP)
        return sample_sky(emitters, mirror, point, choice);
    const struct lamps *lamps = &emitters->lamps;
    const struct lamp *source = group == EMITTERS_SUNS
                                    ? lamps_pick_for(lamps, true, position, &choice).lamp
                                    : lamps_pick(lamps, &lamps->nodes[lamps->sun_count], &choice);
    struct lamp lamp = lamp_image(source, mirror);
    struct lamp_sample sample = lamp_sample(source, mirror, position, point);
    if (!(sample.weight > 0))
        return (struct emitter_sample){0};
    float sine = lamp.shape == LAMP_SUN      ? lamp.radius
                 : lamp.shape == LAMP_SPHERE ? lamp.radius / vec3_distance(lamp.center, position)
                                             : 0;
    float strength = sample.weight * cone_excess(sine) * (emitters->powers[group] / lamp.power);
    struct emitter_sample result = {.direction = sample.direction, .distance = sample.distance};
    sample.distance = distance_to_lamp(&lamp, position, sample);
    result.light = vec3_scale(lamp.color, strength * lamp_beam_factor(&lamp, mirror, sample));
    if (mirror)
        result.light = vec3_multiply(result.light, mirror_reflectance(mirror, sample.direction));
    result.density = lamp.shape == LAMP_POINT ? INFINITY
                     : lamp.shape == LAMP_SUN
                         ? sun_density(emitters, &lamp)
                         : near_density(emitters, lamp.radiance, sample.distance);
    if (lamp_is_flat(&lamp)) {
        vec3 spot = vec3_add_scaled(position, sample.direction, sample.distance);
        result.spot = mirror ? mirror_point(mirror, spot) : spot;
        result.axis = source->axis;
    }
    return result;
}

/* A lamp floats just above its own surface, which a ray straight back therefore finds. */
void emitters_read_maps(const struct emitters *emitters,
                        const struct emitter_sample samples[PACKET_SIZE], unsigned lanes,
                        vec3 factors[PACKET_SIZE]) {
    struct packet packet;
    packet_clear(&packet);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        factors[lane] = vec3_all(1);
        if (emitters->has_maps && vec3_length(samples[lane].axis) > 0)
            packet_set_ray(&packet, lane, samples[lane].spot, vec3_negate(samples[lane].axis),
                           RAY_FOREVER);
    }
    rays_intersect(emitters->scene, &packet);
    for (lanes = packet_active_lanes(&packet); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        if (packet.instance[lane] == NO_INSTANCE)
            continue;
        struct surface surface = rays_surface(emitters->scene, &packet, lane);
        vec3 plain = surface.bsdf->emission;
        struct bsdf textured;
        surface_texture(emitters->scene, &surface, packet_direction(&packet, lane), 0, &textured);
        for (int channel = 0; channel < 3; channel++)
            if (plain.axis[channel] > 0)
                factors[lane].axis[channel] =
                    surface.bsdf->emission.axis[channel] / plain.axis[channel];
    }
}

/* Fog never dims what a shadow ray finds, so it must not dim the other share of that light. */
vec3 emitters_on_surface(const struct emitters *emitters, const struct surface *surface,
                         vec3 direction, const struct trail *trail) {
    const struct bsdf *bsdf = surface->bsdf;
    vec3 emission = bsdf_emission(bsdf, surface->is_back);
    if (!(vec3_largest(emission) > 0) || (bsdf->only_shows && trail->is_diffused))
        return vec3_all(0);
    bool is_shared = trail->density > 0 && lamps_include(&emitters->lamps, bsdf);
    if (bsdf->beam && (is_shared || trail->is_diffused))
        emission =
            vec3_scale(emission, beam_factor(bsdf->beam, vec3_negate(direction), trail->length));
    if (!is_shared)
        return vec3_scale(emission, trail->clarity);
    float density = near_density(emitters, vec3_mean(bsdf->plain->emission),
                                 vec3_distance(trail->start, surface->position));
    return vec3_scale(emission, sample_share(trail->density, density));
}

vec3 emitters_in_sky(const struct emitters *emitters, vec3 direction, const struct trail *trail) {
    const struct sky *sky = &emitters->scene->dome;
    vec3 radiance = vec3_scale(sky_radiance(sky, direction, 0), trail->clarity);
    /* As at every level, the camera does not see a sun's disc. */
    if (trail->is_sharp)
        return radiance;
    if (trail->density > 0 && emitters->powers[EMITTERS_SKY_MAP] > 0)
        radiance = vec3_scale(
            radiance,
            sample_share(trail->density, sky_table_density(&emitters->sky_table, sky, direction)));
    for (size_t index = 0; index < emitters->lamps.sun_count; index++) {
        const struct lamp *sun = &emitters->lamps.nodes[index];
        if (sun->radius < SMALLEST_SUN || vec3_dot(direction, sun->center) <= 0 ||
            vec3_length(vec3_cross(direction, sun->center)) > sun->radius)
            continue;
        float share = trail->density > 0 ? sample_share(trail->density, sun_density(emitters, sun))
                                         : trail->clarity;
        radiance = vec3_add_scaled(radiance, sun->color,
                                   share * sun->power / (PI_F * sun->radius * sun->radius));
    }
    return radiance;
}
