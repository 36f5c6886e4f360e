#include "render/integrators/two_pass/frustum.h"

#include "geometry/scene/glow.h"
#include "geometry/scene/sweep.h"
#include "render/integrators/two_pass/landing.h"
#include "render/integrators/two_pass/response.h"

/* A ray that counts for less than this ends on the mean light of its patch. */
#define LEAST_IMPORTANCE 0.002f
/* Above this a ray takes every way on, and below it one of them by chance. */
#define SPLITTING_IMPORTANCE 0.03f
/* The share of a frustum's width over which each of its rays averages a picture. */
#define SAMPLE_WIDTH 0.35f
/* The same for rays that fill a pixel and are shaded as one. */
#define PART_WIDTH 0.7f
/* The same for a ray in foliage. */
#define LEAF_WIDTH 0.1f
/* In radians. Rays that part more widely would ask for light too coarse for what they hit. */
#define WIDEST_SPREAD 0.3f

/* Rays that part by fewer pixels than this trace faster as a coherent packet. */
#define NARROW_PIXELS 4

enum { DEEPEST_SPLIT = 3, FOLLOWED_LOBE_COUNT = LOBE_CLEARCOAT, SQUARE_LANES = 0x1111 };

/* One frustum while it is shaded. */
struct bounce {
    struct shader *shader;
    struct frustum *frustum;
    struct split_radiance *radiances;
    struct landing landing;
    unsigned swept_lanes; /* those that were carried along with a moving instance */
    /* The lanes of the group at hand, and its light once that is needed. */
    unsigned group;
    int central;
    const struct shading *light;
    unsigned lanes_by_lobe[FOLLOWED_LOBE_COUNT];
    struct branch {
        vec3 origin, direction, weight, absorption;
    } branches[FOLLOWED_LOBE_COUNT][PACKET_SIZE];
};

static const struct scene *scene_of(const struct bounce *bounce) {
    return bounce->shader->reader.lighting->scene;
}

static void add_light(const struct bounce *bounce, int lane, vec3 radiance) {
    vec3 *sum = &bounce->radiances[lane].sharp;
    *sum = vec3_add(*sum, vec3_multiply(bounce->frustum->weights[lane], radiance));
}

/* Of the sky or the fog. */
static void add_glow(const struct bounce *bounce, int lane, vec3 radiance) {
    add_light(bounce, lane, radiance);
    if (!bounce->shader->tally.film_parts || bounce->frustum->turns)
        return;
    vec3 *sum = &shader_tally(bounce->shader, lane)->sum.emission;
    *sum = vec3_add_scaled(*sum, vec3_multiply(bounce->frustum->weights[lane], radiance),
                           bounce->shader->tally.ray_weight);
}

static bool is_hole(const struct bounce *bounce, const struct bsdf *bsdf) {
    return tally_is_hole(&bounce->shader->tally, scene_of(bounce), bsdf, bounce->frustum->turns);
}

/* Edges are judged as if the picture lay over white. */
static void guess_background(const struct bounce *bounce, int lane, vec3 weight) {
    vec3 *guess = &bounce->radiances[lane].glossy;
    *guess = vec3_add_scaled(*guess, weight, 1 / scene_of(bounce)->viewing.most_gain);
}

static void tally_lanes(const struct bounce *bounce, unsigned lanes, struct sighted_surface seen) {
    struct shader *shader = bounce->shader;
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        vec3 weight = bounce->frustum->weights[lane];
        if (seen.is_hole)
            guess_background(bounce, lane, vec3_scale(weight, seen.surface->bsdf->opacity));
        seen.weight = vec3_add_scaled(seen.weight, weight, shader->tally.ray_weight);
        if (shader->is_square || !(lanes & (lanes - 1))) {
            tally_surface(&shader_tally(shader, lane)->sum, &seen);
            seen.weight = vec3_all(0);
        }
    }
}

static void add_branch(struct bounce *bounce, int lane, const struct surface *surface,
                       enum lobe lobe, struct lobe_sample sample) {
    const struct frustum *frustum = bounce->frustum;
    vec3 weight = vec3_multiply(frustum->weights[lane], sample.weight);
    if (!(vec3_largest(weight) > 0))
        return;
    if (vec3_largest(weight) < LEAST_IMPORTANCE || frustum->depth >= RAY_MOST_LAYERS ||
        (lobe == LOBE_REFLECTION &&
         frustum->reflection_count >= bounce->shader->settings.deepest_bounce)) {
        add_light(bounce, lane,
                  vec3_multiply(sample.weight,
                                lighting_ambient(bounce->shader->reader.lighting, surface)));
        return;
    }
    bounce->lanes_by_lobe[lobe] |= 1u << lane;
    bounce->branches[lobe][lane] = (struct branch){
        surface_ray_origin(surface, sample.direction), sample.direction, weight,
        surface_medium_after(surface, frustum->absorptions[lane], sample.direction)};
}

/* Glass would double the rays at each face, so deep or faint ones choose. */
static void branch_out(struct bounce *bounce, int lane, const struct surface *surface,
                       const struct response *response) {
    const struct frustum *frustum = bounce->frustum;
    const struct square_point any = {0};
    if (frustum->depth <= DEEPEST_SPLIT &&
        vec3_largest(frustum->weights[lane]) > SPLITTING_IMPORTANCE) {
        for (unsigned rest = response->followed_lobes; rest; rest &= rest - 1)
            add_branch(bounce, lane, surface, (enum lobe)__builtin_ctz(rest),
                       lobes_sample(&response->lobes, (enum lobe)__builtin_ctz(rest), any));
        return;
    }
    /* Each bounce takes the pattern in another order, or its choices would follow the last one's.
     * The order comes from the seed's low bits, as its high ones scramble the pattern.
     */
    uint32_t seed = hash_combine(bounce->shader->seed, frustum->depth),
             index = frustum->first_sample +
                     ((uint32_t)lane * (2 * frustum->depth + 5) + seed) % PACKET_SIZE;
    struct lobe_sample sample;
    enum lobe lobe = lobes_pick(&response->lobes, response->followed_lobes, any,
                                sample_sobol(index, seed).u, &sample);
    if (lobe != LOBE_COUNT)
        add_branch(bounce, lane, surface, lobe, sample);
}

static void pass_through(struct bounce *bounce, unsigned lanes, vec3 weight) {
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        struct surface surface = rays_surface(scene_of(bounce), &bounce->frustum->packet, lane);
        add_branch(bounce, lane, &surface, LOBE_THROUGH,
                   (struct lobe_sample){packet_direction(&bounce->frustum->packet, lane), weight});
    }
}

static void add_gloss(const struct bounce *bounce, unsigned lanes, int central,
                      const struct surface *surface, const struct response *response) {
    const struct frustum *frustum = bounce->frustum;
    struct sight sight = {
        .direction = packet_direction(&frustum->packet, central),
        .absorption = frustum->absorptions[central],
        .path_length = frustum->path_lengths[central] + frustum->packet.distance[central],
        .width = bounce->landing.spans[central],
        .is_flat =
            frustum->depth && !bounce->shader->is_blurred && landing_is_flat(&bounce->landing),
        .is_timed = frustum->packet.times && !(bounce->swept_lanes >> central & 1)};
    struct surface middle = *surface;
    if (sight.is_flat)
        middle.position =
            vec3_add(middle.position, landing_step_to_middle(&bounce->landing, lanes, central));
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        sight.weight = vec3_add(sight.weight, frustum->weights[__builtin_ctz(rest)]);
    vec3 guess = response_add_gloss(response, bounce->shader->reader.lighting, &middle, &sight,
                                    shader_gloss(bounce->shader, central));
    for (; lanes; lanes &= lanes - 1) {
        vec3 *sum = &bounce->radiances[__builtin_ctz(lanes)].glossy;
        *sum = vec3_add(*sum, vec3_multiply(frustum->weights[__builtin_ctz(lanes)], guess));
    }
}

/* `own` is the surface of the lane that asks. */
static const struct shading *group_light(struct bounce *bounce, int lane,
                                         const struct surface *own) {
    if (!bounce->light) {
        struct surface surface =
            lane == bounce->central
                ? *own
                : rays_surface(scene_of(bounce), &bounce->frustum->packet, bounce->central);
        bounce->light = landing_light(&bounce->landing, bounce->shader, bounce->group,
                                      bounce->central, &surface);
    }
    return bounce->light;
}

/* Among many cut-outs, a filtered outline would blur each and let every ray go on through all. */
static bool is_in_foliage(const struct bounce *bounce, int lane) {
    return bounce->landing.bsdfs[lane]->variations & VARIES_ALPHA &&
           bounce->shader->reader.lighting->patches->sizing
               .crowd[bounce->frustum->packet.instance[lane]]
               .has_crowded_patches;
}

/* A pixel's first packet reads the maps in the middle of each part, and over all of it. Later ones
 * read them here and there, so that a bump or a glint converges with the rest. */
static int reading_lane(const struct bounce *bounce, unsigned lanes, float *width_share) {
    const struct frustum *frustum = bounce->frustum;
    int count = __builtin_popcount(lanes);
    *width_share = SAMPLE_WIDTH;
    if (is_in_foliage(bounce, __builtin_ctz(lanes))) {
        *width_share = LEAF_WIDTH;
        return __builtin_ctz(lanes);
    }
    if (frustum->first_sample) {
        for (uint32_t skipped = hash_combine(frustum->first_sample, lanes) % (uint32_t)count;
             skipped; skipped--)
            lanes &= lanes - 1;
        return __builtin_ctz(lanes);
    }
    float area = (float)count * (bounce->shader->is_square ? 4.0f : 1.0f) / PACKET_SIZE;
    *width_share = float_max(PART_WIDTH * sqrtf(area), SAMPLE_WIDTH);
    return lanes == bounce->group ? bounce->central : landing_central_lane(&bounce->landing, lanes);
}

/* These lanes of the group take the maps and the lobes of one of them. */
static void shade_part(struct bounce *bounce, unsigned lanes) {
    const struct packet *packet = &bounce->frustum->packet;
    float width_share;
    int central = reading_lane(bounce, lanes, &width_share);
    struct surface surface = rays_surface(scene_of(bounce), packet, central);
    struct bsdf textured;
    surface_texture(scene_of(bounce), &surface, packet_direction(packet, central),
                    width_share * bounce->landing.widths[central], &textured);
    bool shows_hole = is_hole(bounce, surface.bsdf);
    if (shows_hole) {
        textured = parts_stand_in(surface.bsdf);
        surface.bsdf = &textured;
    }
    struct response response;
    response_prepare(&response, &bounce->shader->settings, &surface,
                     packet_direction(packet, central));
    vec3 radiance =
        shader_shows_emission(bounce->shader, &surface, bounce->frustum->depth)
            ? glow_seen(surface.bsdf, surface.is_back, packet_direction(packet, central))
            : vec3_all(0);
    const struct shading *white =
        response.needs_light ? group_light(bounce, central, &surface) : NULL;
    if (bounce->shader->tally.film_parts && (shows_hole || !bounce->frustum->turns))
        tally_lanes(bounce, lanes,
                    (struct sighted_surface){&surface, shows_hole, vec3_all(0), radiance,
                                             response.diffuse, white});
    if (white)
        radiance = vec3_add(
            radiance, response_radiance(&response, &bounce->shader->reader.lighting->sources.lamps,
                                        &surface, white));
    for (unsigned rest = shows_hole ? 0 : lanes; rest; rest &= rest - 1)
        add_light(bounce, __builtin_ctz(rest), radiance);
    if (response.has_gloss)
        add_gloss(bounce, lanes, central, &surface, &response);
    if (response.followed_lobes == 1u << LOBE_THROUGH)
        pass_through(bounce, lanes, response.lobes.albedos[LOBE_THROUGH]);
    else if (response.followed_lobes)
        branch_out(bounce, central, &surface, &response);
}

/* The lanes that may be shaded as one with the first of these. */
static unsigned part_of(const struct bounce *bounce, unsigned lanes) {
    const struct shader *shader = bounce->shader;
    int first = __builtin_ctz(lanes);
    const struct bsdf *bsdf = bounce->landing.bsdfs[first];
    const struct packet *packet = &bounce->frustum->packet;
    bool has_colors = scene_of(bounce)->instances[packet->instance[first]].mesh->colors;
    bool varies = bsdf->variations || has_colors;
    /* Vertex colours are not filtered, and may jump at any edge, as those of cells do. */
    for (unsigned rest = has_colors ? lanes : 0; rest; rest &= rest - 1)
        if (packet->triangle[__builtin_ctz(rest)] != packet->triangle[first])
            lanes &= ~(1u << __builtin_ctz(rest));
    if (bsdf->is_sharp || is_in_foliage(bounce, first) || (varies && shader->is_blurred))
        return 1u << first;
    return shader->is_square && (varies || !bsdf->is_matte)
               ? lanes & (unsigned)SQUARE_LANES << first % 4
               : lanes;
}

static void shade_hits(struct bounce *bounce, unsigned hits) {
    for (; hits; hits &= ~bounce->group) {
        bounce->group = landing_group(&bounce->landing, hits);
        bounce->central = landing_central_lane(&bounce->landing, bounce->group);
        bounce->light = NULL;
        for (unsigned rest = bounce->group, part = 0; rest; rest &= ~part) {
            part = part_of(bounce, rest);
            shade_part(bounce, part);
        }
    }
}

/* Dims the lane by the fog and the glass that it has come through. */
static void cross_media(const struct bounce *bounce, int lane, bool has_hit) {
    struct frustum *frustum = bounce->frustum;
    const struct scene *scene = scene_of(bounce);
    float distance = frustum->packet.distance[lane],
          clarity = is_hole(bounce, has_hit ? bounce->landing.bsdfs[lane] : NULL)
                        ? 1
                        : scene_clarity(scene, distance);
    add_glow(bounce, lane,
             vec3_scale(lighting_fog_color(bounce->shader->reader.lighting), 1 - clarity));
    if (has_hit && bsdf_is_solid(bounce->landing.bsdfs[lane]) &&
        packet_hits_back(&frustum->packet, lane))
        frustum->absorptions[lane] = bounce->landing.bsdfs[lane]->absorption;
    frustum->weights[lane] =
        vec3_scale(vec3_multiply(frustum->weights[lane],
                                 medium_transmittance(frustum->absorptions[lane], distance)),
                   clarity);
}

/* Returns the lanes that keep some of the sky. */
static unsigned add_background(const struct bounce *bounce, unsigned lanes) {
    unsigned tinted = 0;
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        struct light_parts parts = {0};
        vec3 *weight = &bounce->frustum->weights[lane];
        *weight = parts_add_background(&parts, *weight);
        shader_tally(bounce->shader, lane)->sum.clear +=
            parts.clear * bounce->shader->tally.ray_weight;
        guess_background(bounce, lane, vec3_all(parts.clear));
        tinted |= (unsigned)(vec3_largest(*weight) > 0) << lane;
    }
    return tinted;
}

static void add_sky(const struct bounce *bounce, unsigned lanes) {
    float width =
        SAMPLE_WIDTH * (bounce->shader->cone.angle_radians + bounce->frustum->spread_radians);
    if (is_hole(bounce, NULL))
        lanes = add_background(bounce, lanes);
    for (; lanes && shader_shows_sources(bounce->shader); lanes &= lanes - 1)
        add_glow(bounce, __builtin_ctz(lanes),
                 sky_radiance(&scene_of(bounce)->dome,
                              packet_direction(&bounce->frustum->packet, __builtin_ctz(lanes)),
                              width));
}

/* Fills the child only for the lobe's lanes. */
static void follow_lobe(const struct bounce *bounce, enum lobe lobe, struct frustum *child) {
    const struct frustum *parent = bounce->frustum;
    unsigned lanes = bounce->lanes_by_lobe[lobe];
    packet_clear(&child->packet);
    for (unsigned rest = lanes; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        const struct branch *branch = &bounce->branches[lobe][lane];
        packet_set_ray(&child->packet, lane, branch->origin, branch->direction, RAY_FOREVER);
        child->weights[lane] = branch->weight;
        child->absorptions[lane] = branch->absorption;
        child->path_lengths[lane] = parent->path_lengths[lane] + parent->packet.distance[lane];
    }
    child->depth = parent->depth + 1;
    child->wall_count = parent->wall_count +
                        (lobe != LOBE_THROUGH ||
                         !(bounce->landing.bsdfs[__builtin_ctz(lanes)]->variations & VARIES_ALPHA));
    child->reflection_count = parent->reflection_count + (lobe == LOBE_REFLECTION);
    child->turns = parts_turn(parent->turns, lobe);
    packet_set_unseen(&child->packet, child->turns ? HIDDEN_FROM_REFLECTION : HIDDEN_FROM_CAMERA);
    child->first_sample = parent->first_sample;
    child->packet.times = lanes & bounce->swept_lanes ? NULL : parent->packet.times;
    child->spread_radians = float_max(
        parent->spread_radians, float_min(packet_spread(&child->packet, lanes), WIDEST_SPREAD) -
                                    bounce->shader->cone.angle_radians / 2);
    child->packet.is_narrow =
        child->spread_radians < NARROW_PIXELS * bounce->shader->cone.angle_radians;
}

static void shade(struct bounce *bounce) {
    struct shader *shader = bounce->shader;
    struct frustum *frustum = bounce->frustum;
    const struct scene *scene = scene_of(bounce);
    unsigned lanes = packet_active_lanes(&frustum->packet);
    shader->reader.statistics.ray_count[STAGE_PIXELS] += (uint64_t)__builtin_popcount(lanes);
    rays_intersect(scene, &frustum->packet);
    if (shader->lookout)
        lookout_watch(shader->lookout, &frustum->packet, frustum->path_lengths, frustum->weights);
    bounce->swept_lanes = sweep_settle_hits(scene, &frustum->packet);
    memset(bounce->lanes_by_lobe, 0, sizeof bounce->lanes_by_lobe);
    unsigned hits = landing_find(&bounce->landing, shader, frustum);
    for (unsigned rest = scene->fog_density > 0 || scene->has_absorption ? lanes : 0; rest;
         rest &= rest - 1)
        cross_media(bounce, __builtin_ctz(rest), hits >> __builtin_ctz(rest) & 1);
    add_sky(bounce, lanes & ~hits);
    shade_hits(bounce, hits);
}

static enum lobe fullest_lobe(const struct bounce *bounce) {
    enum lobe fullest = 0;
    for (enum lobe lobe = 1; (int)lobe < FOLLOWED_LOBE_COUNT; lobe++)
        if (__builtin_popcount(bounce->lanes_by_lobe[lobe]) >
            __builtin_popcount(bounce->lanes_by_lobe[fullest]))
            fullest = lobe;
    return fullest;
}

/* The lobe with the most rays goes on in the loop, so the stack stays shallow at any depth. */
static void trace(struct shader *shader, struct frustum *frustum,
                  struct split_radiance radiances[PACKET_SIZE]) {
    struct bounce bounce; /* these are large, and filled only as far as they are used */
    struct frustum children[2];
    bounce.shader = shader;
    bounce.radiances = radiances;
    for (bounce.frustum = frustum;;) {
        shade(&bounce);
        enum lobe fullest = fullest_lobe(&bounce);
        if (!bounce.lanes_by_lobe[fullest])
            return;
        struct frustum *child = &children[bounce.frustum == children];
        for (enum lobe lobe = 0; (int)lobe < FOLLOWED_LOBE_COUNT; lobe++)
            if (lobe != fullest && bounce.lanes_by_lobe[lobe]) {
                follow_lobe(&bounce, lobe, child);
                trace(shader, child, radiances);
            }
        follow_lobe(&bounce, fullest, child);
        bounce.frustum = child;
    }
}

void frustum_trace_eye(struct shader *shader, struct packet *packet, uint32_t first_sample,
                       struct split_radiance radiances[PACKET_SIZE]) {
    struct frustum frustum = {.packet = *packet, .first_sample = first_sample};
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        frustum.weights[lane] = vec3_all(1);
        frustum.path_lengths[lane] = shader->cone.lead;
        radiances[lane] = (struct split_radiance){0};
    }
    for (unsigned rest = shader->tally.film_parts ? packet_active_lanes(packet) : 0; rest;
         rest &= rest - 1)
        shader_tally(shader, __builtin_ctz(rest))->weight += shader->tally.ray_weight;
    trace(shader, &frustum, radiances);
    memcpy(packet->distance, frustum.packet.distance, sizeof packet->distance);
}
