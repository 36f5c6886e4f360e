#include "render/levels/emitters.h"

#include "render/levels/scatter.h"

/* A sun narrower than this sine, a twentieth of a degree across, is taken as a point. */
#define SMALLEST_SUN 4e-4f

bool emitters_update(struct emitters *emitters, const struct scene *scene) {
    const struct lamps *lamps = &emitters->lamps;
    emitters->scene = scene;
    if (!lamps_build(&emitters->lamps, scene, 0))
        return false;
    emitters->powers[EMITTERS_NEAR] = lamps->leaf_count ? lamps->nodes[lamps->sun_count].power : 0;
    emitters->powers[EMITTERS_SUNS] = 0;
    for (size_t index = 0; index < lamps->sun_count; index++)
        emitters->powers[EMITTERS_SUNS] += lamps->nodes[index].power;
    return true;
}

void emitters_clear(struct emitters *emitters) {
    lamps_clear(&emitters->lamps);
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

static const struct lamp *pick_lamp(const struct emitters *emitters, enum emitter_group group,
                                    float choice) {
    const struct lamps *lamps = &emitters->lamps;
    if (group == EMITTERS_NEAR)
        return lamps_pick(lamps, &lamps->nodes[lamps->sun_count], &choice);
    const struct lamp *sun = lamps->nodes;
    for (float rest = choice * emitters->powers[group];
         sun + 1 < lamps->nodes + lamps->sun_count && rest >= sun->power; sun++)
        rest -= sun->power;
    return sun;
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

struct emitter_sample emitters_sample(const struct emitters *emitters, enum emitter_group group,
                                      const struct mirror *mirror, vec3 position,
                                      struct square_point point, float choice) {
    struct lamp lamp = lamp_image(pick_lamp(emitters, group, choice), mirror);
    struct lamp_sample sample = lamp_sample(&lamp, position, point);
    if (!(sample.weight > 0))
        return (struct emitter_sample){0};
    float sine = lamp.shape == LAMP_SUN      ? lamp.radius
                 : lamp.shape == LAMP_SPHERE ? lamp.radius / vec3_distance(lamp.center, position)
                                             : 0;
    float strength = sample.weight * cone_excess(sine) * (emitters->powers[group] / lamp.power);
    float density =
        lamp.shape == LAMP_POINT ? INFINITY
        : lamp.shape == LAMP_SUN
            ? sun_density(emitters, &lamp)
            : near_density(emitters, lamp.radiance, distance_to_lamp(&lamp, position, sample));
    return (struct emitter_sample){sample.direction, sample.distance,
                                   vec3_scale(lamp.color, strength), density};
}

vec3 emitters_on_surface(const struct emitters *emitters, const struct surface *surface,
                         const struct trail *trail) {
    vec3 emission = surface->is_back ? vec3_all(0) : surface->finish->emission;
    if (trail->density == 0 || !lamps_include(&emitters->lamps, surface->finish))
        return emission;
    float density = near_density(emitters, vec3_mean(surface->finish->emission),
                                 vec3_distance(trail->start, surface->position));
    return vec3_scale(emission, sample_share(trail->density, density));
}

vec3 emitters_in_sky(const struct emitters *emitters, vec3 direction, const struct trail *trail) {
    vec3 radiance = emitters->scene->sky;
    /* As at every level, the camera does not see a sun's disc. */
    if (trail->kind == TRAIL_EYE)
        return radiance;
    for (size_t index = 0; index < emitters->lamps.sun_count; index++) {
        const struct lamp *sun = &emitters->lamps.nodes[index];
        if (sun->radius < SMALLEST_SUN || vec3_dot(direction, sun->center) <= 0 ||
            vec3_length(vec3_cross(direction, sun->center)) > sun->radius)
            continue;
        float share =
            trail->density > 0 ? sample_share(trail->density, sun_density(emitters, sun)) : 1;
        radiance = vec3_add_scaled(radiance, sun->color,
                                   share * sun->power / (PI_F * sun->radius * sun->radius));
    }
    return radiance;
}
