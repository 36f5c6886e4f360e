#include "render/integrators/path/walk.h"

#include "geometry/scene/terminator.h"
#include "render/integrators/path/joining.h"
#include "render/integrators/path/route.h"

enum { ROULETTE_DEPTH = 3, VIEW_DEPTH = 2 };

struct path {
    struct walk_target *target;
    struct walker walker;
    struct trail trail;
    struct route route;
    struct eye_side side;  /* up to its latest vertex */
    uint32_t next_landing; /* to connect to; taken in turn, they are stratified */
};

/* Each lane follows the paths of one target, one after another. */
struct block {
    struct packet packet;
    const struct walk_plan *plan;
    const struct scene *scene;
    struct path paths[PACKET_SIZE];
    struct vertex vertices[PACKET_SIZE];
    uint64_t ray_count;
};

static struct square_point draw_pair(struct path *path) {
    return sampler_draw(&path->walker.sampler);
}

static void add_light(struct path *path, vec3 radiance) {
    if (path->route.sum && !route_add(&path->route, vec3_multiply(path->walker.weight, radiance)))
        return;
    for (int channel = 0; channel < 3; channel++)
        path->target->sum[channel] +=
            (double)path->walker.weight.axis[channel] * radiance.axis[channel];
}

/* All the walks of a probe start among the same photons, so for them those are worth less. */
static float merge_area(const struct walk_plan *plan) {
    const struct photons *photons = plan->photons;
    return (plan->probe ? USUAL_PHOTONS_PER_EYE_PATH : (float)photons->walk_count) * PI_F *
           photons->radius * photons->radius;
}

/* Leaves the lane idle once its target has all its samples. */
static void start_path(struct block *block, int lane, uint32_t sample) {
    const struct walk_plan *plan = block->plan;
    struct path *path = &block->paths[lane];
    block->packet.distance[lane] = -1;
    if (sample >= plan->end_sample)
        return;
    uint32_t seed = hash_combine(path->target->x, path->target->y) + plan->seed;
    path->walker =
        (struct walker){sampler_start(sample, plan->sample_count, seed), .weight = vec3_all(1)};
    path->side = (struct eye_side){.merge_area = merge_area(plan)};
    path->route = route_start(path->target->has_parts ? &path->target->parts : NULL);
    path->trail = (struct trail){.path = PATH_SEES_LAMPS, .clarity = 1};
    if (plan->probe) {
        packet_set_ray(&block->packet, lane, plan->probe->position,
                       vec3_negate(plan->probe->normal), 0);
        return;
    }
    struct square_point spot = draw_pair(path);
    struct lens_sample through = {.x = (float)path->target->x + spot.u,
                                  .y = (float)path->target->y + spot.v,
                                  .aperture = draw_pair(path)};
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
        struct vertex *vertex = &block->vertices[lane];
        vec3 direction = packet_direction(&block->packet, lane);
        if (plan->probe && path->walker.depth == 0) {
            hits |= 1u << lane;
            vertex_face(vertex, block->scene, plan->probe, direction);
            continue;
        }
        struct trail *trail = &path->trail;
        vec3 start =
            vec3_add_scaled(packet_origin(&block->packet, lane), direction, -trail->length);
        bool ends_in_hole =
            path->route.sum &&
            parts_is_hole(block->scene, rays_hit_bsdf(block->scene, &block->packet, lane),
                          path->route.turns);
        travel(block->scene, path, ends_in_hole ? 0 : block->packet.distance[lane]);
        if (block->packet.instance[lane] == NO_INSTANCE) {
            if (ends_in_hole)
                path->walker.weight = parts_add_background(path->route.sum, path->walker.weight);
            add_light(path, emitters_in_sky(plan->emitters, start, direction, trail));
            continue;
        }
        hits |= 1u << lane;
        vertex_arrive(vertex, block->scene, &block->packet, lane, &path->walker);
        if (ends_in_hole)
            route_meet_hole(&path->route, vertex, path->walker.weight);
        add_light(path, emitters_on_surface(plan->emitters, &vertex->surface, direction, trail));
        if (path->route.sum)
            route_gather(&path->route, &vertex->lobes);
        /* A lamp that casts no shadow gives its light, and lets the path by. */
        if (trail->is_diffused && vertex->surface.bsdf->visibility & HIDDEN_FROM_SHADOW)
            vertex->lobes =
                (struct lobes){.albedos[LOBE_THROUGH] = vec3_all(1), .direction = direction};
        float cosines = trail->cosine * fabsf(vec3_dot(direction, vertex->surface.normal));
        path->side.rivals.edge = trail->path == PATH_STRAIGHT
                                     ? edge_score(trail->joint.breadth, cosines, trail->length)
                                     : 0;
    }
    return hits;
}

/* A small lamp would show where each flat face folds the lobe of a smooth normal, or hides it. */
static bool shows_facets(const struct surface *surface, vec3 incoming, float lamp_density) {
    const float small_lamp_density = 10;
    return lamp_density > small_lamp_density && surface->bsdf->translucent == 0 &&
           surface->bsdf->glass == 0 && !vec3_equal(surface->shading_normal, surface->normal) &&
           vec3_dot(surface->shading_normal, incoming) < 0;
}

/* The BSDF times the cosine, with each lobe weighted for this way to find the lamp. */
static vec3 scatter_toward(const struct lobes *lobes, struct eye_side side,
                           const struct emitter_sample *sample, struct lamp_side lamp) {
    vec3 sum = vec3_all(0);
    for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++) {
        if (!lobe_is_spread(lobes, lobe))
            continue;
        struct lobe_value part = lobes_evaluate(lobes, lobe, sample->direction);
        float density = part.density * lobe_chance(lobes, lobe);
        if (density > 0)
            sum = vec3_add_scaled(sum, part.value,
                                  sample_share(sample->density, density) *
                                      balance(side, joint_of(lobes, lobe), lamp).eye);
    }
    return sum;
}

static bool transmits(const struct lobes *lobes) {
    return lobes_have(lobes, LOBE_TRANSLUCENCY) || lobe_is_spread(lobes, LOBE_REFRACTION);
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
        const struct vertex *vertex = &block->vertices[lane];
        const struct surface *surface = &vertex->surface;
        struct path *path = &block->paths[lane];
        struct square_point point = draw_pair(path);
        float choice = draw_pair(path).u;
        vec3 origin = surface_ray_origin(surface, surface->normal);
        struct emitter_sample sample =
            emitters_sample(plan->emitters, group, mirror, origin, point, choice);
        if (vec3_dot(sample.direction, surface->normal) < 0 && transmits(&vertex->lobes)) {
            origin = surface_ray_origin(surface, sample.direction);
            sample = emitters_sample(plan->emitters, group, mirror, origin, point, choice);
        }
        if (!(vec3_largest(sample.light) > 0))
            continue;
        vec3 incoming = packet_direction(&block->packet, lane);
        struct lobes lit = vertex->lobes;
        bool is_round = shows_facets(surface, incoming, sample.density);
        lit.normal = is_round ? lit.shading_normal : lit.normal;
        /* Fog hides the sky from a reflection, as it does from the camera. */
        bool is_veiled = group == EMITTERS_PORTALS && block->scene->fog_density > 0;
        if ((sample.is_unreflected || is_veiled) && !path->trail.is_diffused)
            memset(lit.albedos, 0, LOBE_SHEEN * sizeof *lit.albedos);
        struct lamp_side lamp = emission_side(&sample.emission, sample.length, true);
        sample.light = vec3_multiply(sample.light, scatter_toward(&lit, path->side, &sample, lamp));
        if (!(vec3_largest(sample.light) > 0))
            continue;
        sample.light =
            vec3_multiply(sample.light, vertex_transmittance(vertex, &path->walker,
                                                             sample.direction, sample.distance));
        samples[lane] = sample;
        if (path->route.sum)
            route_aim(&path->route, &lit, sample.direction);
        packet_set_ray(&shadows, lane, origin, sample.direction, sample.distance);
        struct terminator terminator =
            is_round ? terminator_of(block->scene, surface) : (struct terminator){0};
        terminator_lift_ray(block->scene, &terminator, &shadows, lane);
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

static void join_photons(struct block *block, unsigned lanes) {
    const struct walk_plan *plan = block->plan;
    struct packet shadows;
    vec3 lights[PACKET_SIZE], passed[PACKET_SIZE];
    packet_clear(&shadows);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        const struct vertex *vertex = &block->vertices[lane];
        struct path *path = &block->paths[lane];
        float clarity = path->trail.clarity;
        add_light(path, vec3_scale(join_by_merging(plan->photons, vertex, path->side), clarity));
        if (!plan->photons->diffuse_count)
            continue;
        struct connection link = join_by_connecting(plan, vertex, path->side,
                                                    !path->trail.is_diffused, path->next_landing++);
        if (!(vec3_largest(link.radiance) > 0))
            continue;
        packet_set_segment(&shadows, lane, link.from, link.to);
        lights[lane] = vec3_multiply(vec3_scale(link.radiance, clarity),
                                     vertex_transmittance(vertex, &path->walker,
                                                          packet_direction(&shadows, lane),
                                                          shadows.distance[lane]));
    }
    lanes = packet_active_lanes(&shadows);
    if (!lanes)
        return;
    rays_transmit_colors(block->scene, NULL, &shadows, false, passed);
    block->ray_count += (uint64_t)__builtin_popcount(lanes);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (lanes >> lane & 1)
            add_light(&block->paths[lane], vec3_multiply(lights[lane], passed[lane]));
}

static void light_surfaces(struct block *block, unsigned lanes) {
    const struct walk_plan *plan = block->plan;
    const struct mirrors *mirrors = &block->scene->mirrors;
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (lanes >> lane & 1 && !lobes_have_spread(&block->vertices[lane].lobes, LOBE_REFLECTION))
            lanes &= ~(1u << lane);
    if (plan->photons->walk_count)
        join_photons(block, lanes);
    for (enum emitter_group group = 0; group < EMITTER_GROUP_COUNT; group++) {
        if (!(plan->emitters->powers[group] > 0))
            continue;
        cast_shadow_rays(block, lanes, group, NULL);
        for (uint32_t index = 0; index < mirrors->count; index++)
            cast_shadow_rays(block, lanes, group, &mirrors->items[index]);
    }
}

static void extend_trail(const struct scene *scene, struct path *path, const struct vertex *vertex,
                         const struct scattering *way) {
    const struct surface *surface = &vertex->surface;
    struct trail *trail = &path->trail;
    if (way->density > 0) {
        *trail = (struct trail){PATH_STRAIGHT,
                                .density = way->density,
                                .side = path->side,
                                .joint = joint_of(&vertex->lobes, way->lobe),
                                .cosine = fabsf(vec3_dot(way->direction, surface->normal)),
                                .clarity = 1,
                                .is_diffused = trail->is_diffused || lobe_is_diffuse(way->lobe)};
        path->side = eye_side_extend(path->side, trail->joint);
        return;
    }
    trail->path = lamp_path_extend(scene, trail->path, surface, way->lobe);
    if (trail->path == PATH_SEES_LAMPS)
        trail->density = 0;
}

/* A smooth coat reflects little, but may show a lamp that no shadow ray can find. Were it
 * chosen by its albedo, that image would be a few sparkles. Glass is left alone, or what is behind
 * it would get noisy. */
static struct scattering scatter_in_view(const struct vertex *vertex, struct square_point point,
                                         float choice) {
    const float least_chance = 0.25f;
    unsigned smooth = 0;
    float chance = 0;
    for (enum lobe lobe = LOBE_REFLECTION; lobe <= LOBE_CLEARCOAT; lobe++)
        if (lobe != LOBE_REFRACTION && lobes_have(&vertex->lobes, lobe) &&
            !lobe_is_spread(&vertex->lobes, lobe)) {
            smooth |= 1u << lobe;
            chance += lobe_chance(&vertex->lobes, lobe);
        }
    if (!smooth || chance >= least_chance || vertex->surface.bsdf->glass > 0)
        return vertex_scatter(vertex, ALL_LOBES, point, choice);
    bool reflects = choice < least_chance;
    chance = reflects ? least_chance : 1 - least_chance;
    struct scattering way = vertex_scatter(vertex, reflects ? smooth : ALL_LOBES & ~smooth, point,
                                           (reflects ? choice : choice - least_chance) / chance);
    way.weight = vec3_scale(way.weight, 1 / chance);
    return way;
}

/* False if the path ends here. */
static bool go_on(struct block *block, int lane) {
    const struct vertex *vertex = &block->vertices[lane];
    struct path *path = &block->paths[lane];
    struct walker *walker = &path->walker;
    struct square_point point = draw_pair(path), choices = draw_pair(path);
    struct scattering way = walker->depth < VIEW_DEPTH && !path->trail.is_diffused
                                ? scatter_in_view(vertex, point, choices.u)
                                : vertex_scatter(vertex, ALL_LOBES, point, choices.u);
    walker->weight = vec3_multiply(walker->weight, way.weight);
    if (way.density > 0)
        walker->weight = vec3_scale(walker->weight, path->trail.clarity);
    if (!walker_survives(walker, ROULETTE_DEPTH, choices.v))
        return false;
    extend_trail(block->scene, path, vertex, &way);
    vertex_leave(vertex, way.direction, walker, &block->packet, lane);
    if (path->route.sum)
        route_leave(&path->route, way.lobe);
    if (way.lobe != LOBE_THROUGH)
        block->packet.unseen[lane] =
            path->trail.is_diffused ? HIDDEN_FROM_LIGHT : HIDDEN_FROM_REFLECTION;
    return true;
}

uint64_t walk_lanes(const struct walk_plan *plan, struct walk_target targets[PACKET_SIZE],
                    unsigned lanes) {
    struct block block = {.plan = plan, .scene = plan->emitters->scene};
    packet_clear(&block.packet);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        block.paths[lane].target = &targets[lane];
        block.paths[lane].next_landing = hash_combine(
            hash_combine(targets[lane].x, targets[lane].y), plan->seed + plan->first_sample);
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
                start_path(&block, lane, block.paths[lane].walker.sampler.index + 1);
        }
    }
    return block.ray_count;
}
