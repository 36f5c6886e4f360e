#include "render/integrators/path/emitters.h"

#include <stdlib.h>

#include "geometry/scene/glow.h"

/* A sun narrower than this sine, a twentieth of a degree across, is taken as a point. */
#define SMALLEST_SUN 4e-4f
/* Of directions over the whole sphere. */
#define EVEN_DENSITY (0.25f / PI_F)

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

    emitters_take_aim(emitters, &emitters->aim, &emitters->portals);
    return true;
}

static bool sends_photons(const struct emitters *emitters, enum emitter_group group) {
    return emitters->powers[group] > 0 &&
           !(group == EMITTERS_PORTALS && emitters->powers[EMITTERS_SKY_MAP] > 0);
}

/* Daylight comes in by the portals, which are far smaller than all that it then falls on. */
static struct aim aim_from_afar(const struct aim *aim, const struct aim *portals) {
    if (!portals->sphere_count)
        return *aim;
    struct aim mixed = {.bounds = aim->bounds};
    for (int slot = 0; slot < portals->sphere_count; slot++)
        aim_add(&mixed,
                aim_sphere(slot % 3 == 0 && slot < aim->sphere_count ? aim : portals, slot));
    return mixed;
}

void emitters_take_aim(struct emitters *emitters, const struct aim *aim,
                       const struct aim *portals) {
    emitters->aim = *aim;
    emitters->portals = *portals;
    aim_enclose(&emitters->aim, emitters->scene);
    emitters->powers[EMITTERS_PORTALS] =
        portals->sphere_count ? vec3_mean(emitters->scene->sky) : 0;
    emitters->distant_aim = aim_from_afar(&emitters->aim, portals);
    emitters->group_count = 0;
    for (enum emitter_group group = 0; group < EMITTER_GROUP_COUNT; group++)
        emitters->group_count += sends_photons(emitters, group);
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

static struct emission near_emission(const struct emitters *emitters, vec3 origin, vec3 direction,
                                     const struct posed_beam *beam, float source_density) {
    return (struct emission){origin, direction, .beam = beam, .source_density = source_density,
                             .aim_density =
                                 aim_direction_density(&emitters->aim, origin, beam, direction) /
                                 (float)emitters->group_count};
}

static struct emission distant_emission(const struct emitters *emitters, vec3 origin,
                                        vec3 direction, float source_density) {
    return (struct emission){
        origin, direction, .is_distant = true, .source_density = source_density,
        .aim_density = aim_origin_density(&emitters->distant_aim, origin, direction) /
                       (float)emitters->group_count};
}

struct lamp_side emission_side(const struct emission *emission, float length, bool is_direct) {
    float square = emission->is_distant ? 1 : length * length,
          chance = float_min(1 / (emission->source_density * square), 1e15f);
    return (struct lamp_side){
        .density = float_min(emission->aim_density / square, 1e30f), chance * chance, is_direct};
}

static float lamp_source_density(const struct emitters *emitters, const struct lamp *lamp) {
    return lamp->shape == LAMP_POINT ? INFINITY
           : lamp->shape == LAMP_SUN ? sun_density(emitters, lamp)
                                     : near_density(emitters, lamp->radiance, 1);
}

static const struct lamp *pick_lamp(const struct emitters *emitters, enum emitter_group group,
                                    float choice) {
    const struct lamps *lamps = &emitters->lamps;
    return group == EMITTERS_SUNS ? lamps_pick_for(lamps, true, vec3_all(0), &choice).lamp
                                  : lamps_pick(lamps, &lamps->nodes[lamps->sun_count], &choice);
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

/* The densities of the two groups that find the sky, and the photon that would come the same way.
 */
struct sky_ways {
    float by_map, by_portal;
    struct emission emission;
};

static struct sky_ways ways_to_sky(const struct emitters *emitters, vec3 origin, vec3 direction) {
    struct sky_ways ways = {.emission = {.is_distant = true, .source_density = 1}};
    if (emitters->powers[EMITTERS_PORTALS] > 0)
        ways.by_portal = aim_direction_density(&emitters->portals, origin, NULL, direction);
    if (emitters->powers[EMITTERS_SKY_MAP] > 0) {
        ways.by_map = sky_table_density(&emitters->sky_table, &emitters->scene->dome, direction);
        ways.emission = distant_emission(emitters, origin, vec3_negate(direction), ways.by_map);
    } else if (emitters->powers[EMITTERS_PORTALS] > 0) {
        ways.emission = distant_emission(emitters, origin, vec3_negate(direction), EVEN_DENSITY);
    }
    return ways;
}

/* In the power heuristic, the two groups act as one whose density is the root of their squares. */
static struct emitter_sample sample_sky(const struct emitters *emitters, enum emitter_group group,
                                        const struct mirror *mirror, vec3 position,
                                        struct square_point point, float choice) {
    const struct sky *sky = &emitters->scene->dome;
    vec3 origin = mirror ? mirror_point(mirror, position) : position;
    vec3 direction =
        group == EMITTERS_PORTALS
            ? aim_direction(&emitters->portals, (int)(choice * AIM_SLOT_COUNT), origin, NULL, point)
            : sky_table_sample(&emitters->sky_table, sky, point, choice);
    struct sky_ways ways = ways_to_sky(emitters, origin, direction);
    float own = group == EMITTERS_PORTALS ? ways.by_portal : ways.by_map,
          density = hypotf(ways.by_map, ways.by_portal);
    if (!isnormal(own))
        return (struct emitter_sample){0};
    vec3 light = vec3_scale(sky_radiance(sky, direction, 0), own / density / density);
    return (struct emitter_sample){
        .direction = mirror ? mirror_direction(mirror, direction) : direction,
        .distance = RAY_FOREVER,
        .light = mirror ? vec3_multiply(light, mirror_reflectance(mirror, direction)) : light,
        .density = density,
        .emission = ways.emission};
}

struct emitter_sample emitters_sample(const struct emitters *emitters, enum emitter_group group,
                                      const struct mirror *mirror, vec3 position,
                                      struct square_point point, float choice) {
    if (group >= EMITTERS_SKY_MAP)
        return sample_sky(emitters, group, mirror, position, point, choice);
    const struct lamp *source = pick_lamp(emitters, group, choice);
    struct lamp lamp = lamp_image(source, mirror);
    struct lamp_sample sample = lamp_sample(source, mirror, position, point);
    if (!(sample.weight > 0))
        return (struct emitter_sample){0};
    float sine = lamp.shape == LAMP_SUN      ? lamp.radius
                 : lamp.shape == LAMP_SPHERE ? lamp.radius / vec3_distance(lamp.center, position)
                                             : 0;
    float strength = sample.weight * cone_excess(sine) * (emitters->powers[group] / lamp.power);
    struct emitter_sample result = {.direction = sample.direction,
                                    .distance = sample.distance,
                                    .is_unreflected = source->is_unreflected};
    sample.distance = distance_to_lamp(&lamp, position, sample);
    result.light = vec3_scale(lamp.color, strength * lamp_beam_factor(&lamp, mirror, sample));
    if (mirror)
        result.light = vec3_multiply(result.light, mirror_reflectance(mirror, sample.direction));
    if (!(vec3_largest(result.light) > 0))
        return result;
    bool is_sun = lamp.shape == LAMP_SUN;
    float density = lamp_source_density(emitters, &lamp);
    vec3 spot = is_sun ? position : vec3_add_scaled(position, sample.direction, sample.distance),
         leaving =
             vec3_negate(mirror ? mirror_direction(mirror, sample.direction) : sample.direction);
    result.spot = mirror ? mirror_point(mirror, spot) : spot;
    result.axis = lamp_is_flat(&lamp) ? source->axis : vec3_all(0);
    result.length = sample.distance;
    result.density = is_sun ? density : density * sample.distance * sample.distance;
    result.emission = is_sun ? distant_emission(emitters, result.spot, leaving, density)
                             : near_emission(emitters, result.spot, leaving, lamp.beam, density);
    return result;
}

static struct emission emit_near(const struct emitters *emitters, const struct lamp *lamp, int slot,
                                 struct square_point aimed, struct square_point point) {
    vec3 origin = lamp->center, normal = lamp->axis;
    if (lamp->shape == LAMP_SPHERE) {
        normal = direction_in_cone(vec3_make(0, 0, 1), 2, point);
        /* Clear of its mesh, by more than the rounding of either. */
        origin = vec3_add_scaled(origin, normal,
                                 1.001f * lamp->radius + 0x1p-20f * vec3_largest(vec3_abs(origin)));
    } else if (lamp_is_flat(lamp))
        origin = vec3_add(lamp->corner, lamp->shape == LAMP_TRIANGLE
                                            ? sample_triangle(lamp->edges[0], lamp->edges[1], point)
                                            : vec3_add_scaled(vec3_scale(lamp->edges[0], point.u),
                                                              lamp->edges[1], point.v));
    vec3 direction = aim_direction(&emitters->aim, slot, origin, lamp->beam, aimed);
    struct emission emission =
        near_emission(emitters, origin, direction, lamp->beam, lamp_source_density(emitters, lamp));
    /* The mean cosine of a sphere, by which a point's power is given, is a quarter. */
    float cosine = lamp->shape == LAMP_POINT ? 0.25f : vec3_dot(direction, normal);
    if (cosine > 0 && (!lamp->beam || beam_factor(lamp->beam, direction, 0x1p-20f) > 0))
        emission.flux = vec3_scale(lamp->color,
                                   emitters->powers[EMITTERS_NEAR] * cosine / emission.aim_density);
    emission.axis = lamp_is_flat(lamp) ? normal : vec3_all(0);
    return emission;
}

/* `light` is the radiance over the density of its direction. */
static struct emission emit_distant(const struct emitters *emitters, int slot,
                                    struct square_point aimed, struct emitter_sample light) {
    vec3 direction = vec3_negate(light.direction);
    struct emission emission =
        distant_emission(emitters, aim_origin(&emitters->distant_aim, slot, direction, aimed),
                         direction, light.density);
    emission.flux = vec3_scale(light.light, 1 / emission.aim_density);
    return emission;
}

struct emission emitters_emit(const struct emitters *emitters, int slot, struct square_point aimed,
                              struct square_point point, struct square_point choices) {
    enum emitter_group group = 0;
    for (int skipped = (int)(choices.v * (float)emitters->group_count);
         !sends_photons(emitters, group) || skipped-- > 0;)
        group++;
    if (group == EMITTERS_NEAR)
        return emit_near(emitters, pick_lamp(emitters, group, choices.u), slot, aimed, point);
    if (group == EMITTERS_SUNS)
        return emit_distant(emitters, slot, aimed,
                            emitters_sample(emitters, group, NULL, vec3_all(0), point, choices.u));
    const struct sky *sky = &emitters->scene->dome;
    struct emitter_sample light = {direction_in_cone(vec3_make(0, 0, 1), 2, point),
                                   .density = EVEN_DENSITY};
    if (group == EMITTERS_SKY_MAP) {
        light.direction = sky_table_sample(&emitters->sky_table, sky, point, choices.u);
        light.density = sky_table_density(&emitters->sky_table, sky, light.direction);
    }
    if (isnormal(light.density))
        light.light = vec3_scale(sky_radiance(sky, light.direction, 0), 1 / light.density);
    return emit_distant(emitters, slot, aimed, light);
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

/* What shadow rays and photons leave of the light that a spread ray has met. Fog never dims what a
 * shadow ray finds, so it must not dim the other share of that light. */
static float share_by_chance(const struct trail *trail, struct emission emission,
                             float shadow_density) {
    bool is_direct = trail->density > 0 && shadow_density > 0;
    return (is_direct ? sample_share(trail->density, shadow_density) : trail->clarity) *
           balance(trail->side, trail->joint,
                   emission_side(&emission, trail->length, trail->density > 0))
               .eye;
}

vec3 emitters_on_surface(const struct emitters *emitters, const struct surface *surface,
                         vec3 direction, const struct trail *trail) {
    const struct bsdf *bsdf = surface->bsdf;
    vec3 emission = bsdf_emission(bsdf, surface->is_back);
    if (!(vec3_largest(emission) > 0) || (bsdf->only_shows && trail->is_diffused))
        return vec3_all(0);
    bool is_shared = trail->joint.breadth > 0 && lamps_include(&emitters->lamps, bsdf);
    if (bsdf->beam && (is_shared || trail->is_diffused))
        emission =
            vec3_scale(emission, beam_factor(bsdf->beam, vec3_negate(direction), trail->length));
    else
        emission = glow_seen(bsdf, surface->is_back, direction);
    if (!is_shared)
        return vec3_scale(emission, trail->clarity);
    float density = near_density(emitters, vec3_mean(bsdf->plain->emission), 1);
    return vec3_scale(emission,
                      share_by_chance(trail,
                                      near_emission(emitters, surface->position,
                                                    vec3_negate(direction), bsdf->beam, density),
                                      density * trail->length * trail->length));
}

vec3 emitters_in_sky(const struct emitters *emitters, vec3 origin, vec3 direction,
                     const struct trail *trail) {
    const struct sky *sky = &emitters->scene->dome;
    vec3 radiance = sky_radiance(sky, direction, 0), leaving = vec3_negate(direction);
    /* Any fog hides all of it, or lights nothing and hides none. */
    radiance = vec3_scale(radiance, trail->clarity);
    /* As at every level, the camera does not see a sun's disc. */
    if (!(trail->joint.breadth > 0))
        return radiance;
    struct sky_ways ways = ways_to_sky(emitters, origin, direction);
    radiance = vec3_scale(
        radiance, share_by_chance(trail, ways.emission, hypotf(ways.by_map, ways.by_portal)));
    for (size_t index = 0; index < emitters->lamps.sun_count; index++) {
        const struct lamp *sun = &emitters->lamps.nodes[index];
        if (sun->radius < SMALLEST_SUN || vec3_dot(direction, sun->center) <= 0 ||
            vec3_length(vec3_cross(direction, sun->center)) > sun->radius)
            continue;
        float density = sun_density(emitters, sun),
              share = share_by_chance(trail, distant_emission(emitters, origin, leaving, density),
                                      density);
        radiance = vec3_add_scaled(radiance, sun->color,
                                   share * sun->power / (PI_F * sun->radius * sun->radius));
    }
    return radiance;
}
