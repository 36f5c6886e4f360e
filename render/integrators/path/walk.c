#include "render/integrators/path/walk.h"

#include <float.h>

#include "geometry/scene/terminator.h"

/* Roulette starts at the first depth. From the second on some paths always end, so that even a
 * room that absorbs nothing is finished. */
enum { ROULETTE_DEPTH = 3, DEEP_DEPTH = 64 };
#define DEEP_SURVIVAL 0.98f

struct path {
    struct walk_target *target;
    uint32_t sample, depth;
    uint32_t seed; /* moves on with each pair of numbers drawn */
    vec3 weight;
    vec3 medium; /* its absorption */
    struct trail trail;
};

/* Each lane follows the paths of one target, one after another. */
struct block {
    struct packet packet;
    const struct walk_plan *plan;
    const struct scene *scene;
    int sample_bits; /* enough to number the samples */
    struct path paths[PACKET_SIZE];
    struct surface surfaces[PACKET_SIZE];
    struct bsdf textured[PACKET_SIZE];
    struct lobes lobes[PACKET_SIZE];
    uint64_t ray_count;
};

/* Each pair of dimensions takes Sobol's points in an order of its own, so that pairs are stratified
 * over the pixel's samples, yet independent (Kollig and Keller 2002). Each step of the shuffle can
 * be undone, so it is a permutation. */
static struct square_point draw_pair(const struct block *block, struct path *path) {
    uint32_t order = hash_combine(path->seed, 1), index = path->sample;
    uint32_t mask = (uint32_t)(((uint64_t)1 << block->sample_bits) - 1);
    for (int round = 0; round < 3; round++) {
        index = (index * (order >> 15 | 1) + order) & mask;
        index ^= index >> (block->sample_bits / 2 + 1);
        order = hash_combine(order, 2);
    }
    path->seed = hash_combine(path->seed, 3);
    return sample_sobol(index, path->seed);
}

static void add_light(struct path *path, vec3 radiance) {
    for (int channel = 0; channel < 3; channel++)
        path->target->sum[channel] += (double)path->weight.axis[channel] * radiance.axis[channel];
}

/* Leaves the lane idle once its target has all its samples. */
static void start_path(struct block *block, int lane, uint32_t sample) {
    const struct walk_plan *plan = block->plan;
    struct path *path = &block->paths[lane];
    block->packet.distance[lane] = -1;
    if (sample >= plan->end_sample)
        return;
    path->sample = sample;
    path->depth = 0;
    path->seed = hash_combine(path->target->x, path->target->y);
    path->weight = vec3_all(1);
    path->medium = vec3_all(0);
    path->trail = (struct trail){.path = PATH_SEES_LAMPS, .is_sharp = true, .clarity = 1};
    if (plan->probe) {
        packet_set_ray(&block->packet, lane, plan->probe->position,
                       vec3_negate(plan->probe->normal), 0);
        return;
    }
    struct square_point spot = draw_pair(block, path);
    struct lens_sample through = {.x = (float)path->target->x + spot.u,
                                  .y = (float)path->target->y + spot.v,
                                  .aperture = draw_pair(block, path)};
    lens_aim(plan->lens, through, &block->packet, lane);
}

/* Fog veils what the camera sees, in reflections too, and lights nothing. */
static void travel(const struct scene *scene, struct path *path, float distance) {
    path->trail.length += distance;
    if (path->trail.is_diffused || scene->fog_density <= 0)
        return;
    float clarity = scene_clarity(scene, distance);
    add_light(path, vec3_scale(scene->fog_color, path->trail.clarity * (1 - clarity)));
    path->trail.clarity *= clarity;
}

/* Adds what each ray found. Returns the lanes that hit a surface. */
static unsigned land(struct block *block, unsigned lanes) {
    const struct walk_plan *plan = block->plan;
    unsigned hits = 0;
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        struct path *path = &block->paths[lane];
        if (plan->probe && path->depth == 0) {
            hits |= 1u << lane;
            block->surfaces[lane] = *plan->probe;
            surface_lobes(plan->probe, plan->probe->bsdf, vec3_negate(plan->probe->normal),
                          &block->lobes[lane]);
            continue;
        }
        vec3 direction = packet_direction(&block->packet, lane);
        travel(block->scene, path, block->packet.distance[lane]);
        if (block->packet.instance[lane] == NO_INSTANCE) {
            add_light(path, emitters_in_sky(plan->emitters, direction, &path->trail));
            continue;
        }
        hits |= 1u << lane;
        struct surface *surface = &block->surfaces[lane];
        *surface = rays_surface(block->scene, &block->packet, lane);
        surface_texture(block->scene, surface, direction, 0, &block->textured[lane]);
        surface_lobes(surface, surface->bsdf, direction, &block->lobes[lane]);
        path->medium = surface_medium_before(surface, path->medium);
        path->weight = vec3_multiply(
            path->weight, medium_transmittance(path->medium, block->packet.distance[lane]));
        add_light(path, emitters_on_surface(plan->emitters, surface, direction, &path->trail));
    }
    return hits;
}

/* A small lamp would show where each flat face folds the lobe of a smooth normal, or hides it. */
static bool shows_facets(const struct surface *surface, vec3 incoming, float lamp_density) {
    const float small_lamp_density = 10;
    return lamp_density > small_lamp_density && surface->bsdf->translucent == 0 &&
           !vec3_equal(surface->shading_normal, surface->normal) &&
           vec3_dot(surface->shading_normal, incoming) < 0;
}

/* Shadow rays go toward lamps from every rough lobe but refraction. */
static bool is_spread(const struct lobes *lobes, enum lobe lobe) {
    return lobe != LOBE_REFRACTION && lobes_have(lobes, lobe) && lobes_roughness(lobes, lobe) > 0;
}

static bool has_spread_lobe(const struct lobes *lobes) {
    for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++)
        if (is_spread(lobes, lobe))
            return true;
    return false;
}

/* About how often a path goes on by the lobe. Left out of its density, a faint coat would leave its
 * highlights to the few paths that take it. Any estimate is unbiased, if both strategies use it. */
static float lobe_chance(const struct lobes *lobes, enum lobe lobe) {
    float total = 0;
    for (enum lobe other = 0; other < LOBE_COUNT; other++)
        total += vec3_mean(lobes->albedos[other]);
    return vec3_mean(lobes->albedos[lobe]) / float_max(total, FLT_MIN);
}

/* The BSDF times the cosine, with each lobe weighted for a direction that was drawn with
 * `lamp_density`. That is INFINITY if no path could find the lamp. */
static vec3 scatter_toward(const struct lobes *lobes, vec3 direction, float lamp_density) {
    vec3 sum = vec3_all(0);
    for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++) {
        if (!is_spread(lobes, lobe))
            continue;
        struct lobe_value part = lobes_evaluate(lobes, lobe, direction);
        float density = part.density * lobe_chance(lobes, lobe);
        sum = vec3_add_scaled(sum, part.value, sample_share(lamp_density, density));
    }
    return sum;
}

/* Next-event estimation. */
static void cast_shadow_rays(struct block *block, unsigned lanes, enum emitter_group group,
                             const struct mirror *mirror) {
    const struct walk_plan *plan = block->plan;
    struct packet shadows;
    struct emitter_sample samples[PACKET_SIZE];
    packet_clear(&shadows);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        const struct surface *surface = &block->surfaces[lane];
        if (!has_spread_lobe(&block->lobes[lane]))
            continue;
        struct square_point point = draw_pair(block, &block->paths[lane]);
        float choice = draw_pair(block, &block->paths[lane]).u;
        vec3 origin = surface_ray_origin(surface, surface->normal);
        struct emitter_sample sample =
            emitters_sample(plan->emitters, group, mirror, origin, point, choice);
        if (vec3_dot(sample.direction, surface->normal) < 0 && surface->bsdf->translucent > 0) {
            origin = surface_ray_origin(surface, sample.direction);
            sample = emitters_sample(plan->emitters, group, mirror, origin, point, choice);
        }
        if (!(vec3_largest(sample.light) > 0))
            continue;
        vec3 incoming = packet_direction(&block->packet, lane);
        struct lobes lit = block->lobes[lane];
        bool is_round = shows_facets(surface, incoming, sample.density);
        lit.normal = is_round ? lit.shading_normal : lit.normal;
        sample.light =
            vec3_multiply(sample.light, scatter_toward(&lit, sample.direction, sample.density));
        if (!(vec3_largest(sample.light) > 0))
            continue;
        samples[lane] = sample;
        packet_set_ray(&shadows, lane, origin, sample.direction, sample.distance);
        struct terminator terminator =
            is_round ? terminator_of(block->scene, surface) : (struct terminator){0};
        terminator_lift_ray(block->scene, &terminator, &shadows, lane);
        /* No path can find a point by way of glass, so its light crosses unbent. */
        shadows.unbent_lanes |= (unsigned)(sample.density == INFINITY) << lane;
    }
    lanes = packet_active_lanes(&shadows);
    if (!lanes)
        return;
    vec3 passed[PACKET_SIZE], factors[PACKET_SIZE];
    rays_transmit_colors(block->scene, mirror, &shadows, false, passed);
    emitters_read_maps(plan->emitters, samples, lanes, factors);
    block->ray_count += (uint64_t)__builtin_popcount(lanes);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        vec3 light = vec3_multiply(samples[lane].light, vec3_multiply(passed[lane], factors[lane]));
        add_light(&block->paths[lane], vec3_scale(light, block->paths[lane].trail.clarity));
    }
}

static void light_surfaces(struct block *block, unsigned lanes) {
    const struct walk_plan *plan = block->plan;
    const struct mirrors *mirrors = &block->scene->mirrors;
    for (enum emitter_group group = 0; group < EMITTER_GROUP_COUNT; group++) {
        if (!(plan->emitters->powers[group] > 0))
            continue;
        cast_shadow_rays(block, lanes, group, NULL);
        for (uint32_t index = 0; index < mirrors->count; index++)
            cast_shadow_rays(block, lanes, group, &mirrors->items[index]);
    }
}

struct scattering {
    vec3 direction, weight; /* black if the path ends */
    enum lobe lobe;
    float density; /* with its lobe's chance; 0 if shadow rays leave that out */
};

/* `choice`, in [0, 1), picks the lobe. */
static struct scattering scatter(const struct lobes *lobes, struct square_point point,
                                 float choice) {
    struct lobe_sample sample = {0};
    enum lobe lobe = lobes_pick(lobes, ALL_LOBES, point, choice, &sample);
    struct scattering way = {sample.direction, sample.weight, lobe, 0};
    if (lobe != LOBE_COUNT && is_spread(lobes, lobe))
        way.density = float_max(lobes_evaluate(lobes, lobe, sample.direction).density *
                                    lobe_chance(lobes, lobe),
                                1e-12f);
    return way;
}

static struct trail extend_trail(const struct scene *scene, struct trail trail,
                                 const struct surface *surface, const struct scattering *way) {
    if (way->density > 0)
        return (struct trail){PATH_STRAIGHT, .density = way->density, .start = surface->position,
                              .clarity = 1,
                              .is_diffused = trail.is_diffused || way->lobe >= LOBE_SHEEN};
    if (way->lobe == LOBE_THROUGH)
        return trail;
    trail.is_sharp =
        trail.is_sharp && (way->lobe != LOBE_REFRACTION || surface->bsdf->roughness == 0);
    trail.path = lamp_path_extend(scene, trail.path, surface, way->lobe);
    if (trail.path == PATH_MIRRORED)
        trail.start = mirror_point(rays_mirror_at(scene, surface), trail.start);
    else
        trail.density = 0;
    return trail;
}

/* False if the path ends here. */
static bool go_on(struct block *block, int lane) {
    const struct surface *surface = &block->surfaces[lane];
    struct path *path = &block->paths[lane];
    struct square_point point = draw_pair(block, path), choices = draw_pair(block, path);
    struct scattering way = scatter(&block->lobes[lane], point, choices.u);
    path->weight = vec3_multiply(path->weight, way.weight);
    if (way.density > 0)
        path->weight = vec3_scale(path->weight, path->trail.clarity);
    float strength = vec3_largest(path->weight);
    /* By the root, as a dim path may be all that lights a dim room. */
    float survival = ++path->depth < ROULETTE_DEPTH
                         ? 1
                         : float_min(sqrtf(strength), path->depth < DEEP_DEPTH ? 1 : DEEP_SURVIVAL);
    if (!(strength > 0 && choices.v < survival))
        return false;
    path->weight = vec3_scale(path->weight, 1 / survival);
    path->medium = surface_medium_after(surface, path->medium, way.direction);
    path->trail = extend_trail(block->scene, path->trail, surface, &way);
    packet_set_ray(&block->packet, lane, surface_ray_origin(surface, way.direction), way.direction,
                   RAY_FOREVER);
    return true;
}

uint64_t walk_lanes(const struct walk_plan *plan, struct walk_target targets[PACKET_SIZE],
                    unsigned lanes) {
    struct block block = {.plan = plan, .scene = plan->emitters->scene};
    while ((uint64_t)1 << block.sample_bits < plan->sample_count)
        block.sample_bits++;
    packet_clear(&block.packet);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        block.paths[lane].target = &targets[lane];
        start_path(&block, lane, plan->first_sample);
    }
    while ((lanes = packet_active_lanes(&block.packet))) {
        rays_intersect(block.scene, &block.packet);
        block.ray_count += (uint64_t)__builtin_popcount(lanes);
        unsigned hits = land(&block, lanes);
        light_surfaces(&block, hits);
        for (; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            if (!(hits >> lane & 1 && go_on(&block, lane)))
                start_path(&block, lane, block.paths[lane].sample + 1);
        }
    }
    return block.ray_count;
}
