#include "radiosity/caustics/flight.h"

#include "geometry/base/array.h"
#include "radiosity/specular.h"

/* A photon that keeps less than this at a bounce goes on only by chance, so all stay about equal.
 */
#define ROULETTE_WEIGHT 0.7f
#define GOLDEN_STEP 0.618034f

enum { MOST_BOUNCES = 32 };

struct flier {
    vec3 flux;
    float gain; /* for rays_glass_gain */
    const struct lamp *lamp;
    vec3 emitted; /* the direction in which it left the lamp */
    float length; /* since then; from a sun, since its caster */
    float spread_radians,
        blur;      /* by the lamp's width and by rough lobes; and what that has come to */
    float choice;  /* of the next way on, in [0, 1) */
    uint32_t seed; /* moves on at each bounce */
    struct square_point facet;
    /* While a shadow ray could take much the same way: the line that it would follow. */
    enum lamp_path path;
    vec3 line_start, line_direction;
    float bend_limit;
    float glass_depth,
        entry_length; /* what it has crossed, and its length when it last entered, or 0 */
};

struct flock {
    struct packet packet;
    const struct flight_plan *plan;
    const struct scene *scene;
    struct volley *volley;
    struct flier fliers[PACKET_SIZE];
    struct surface surfaces[PACKET_SIZE];
    struct finish painted[PACKET_SIZE];
    bool is_out_of_memory;
};

/* Van der Corput's sequence, with each digit flipped by a hash of those before it (Owen 1995). Any
 * first part of it is a jittered sampling, which has no rows for a lens to stretch into stripes. */
static uint32_t jittered_place(uint32_t index, uint32_t seed) {
    uint32_t place = 0;
    index ^= index * 0x6c50b47cu;
    index += seed;
    index ^= index * 0xb82f1e52u;
    index *= seed >> 15 | 1;
    index ^= index * 0xc7afe638u;
    for (int bit = 0; bit < 32; bit++)
        place = place << 1 | (index >> bit & 1);
    return place;
}

/* A further dimension of Halton's sequence, shifted by the seed. */
static inline float halton(uint32_t index, uint32_t base, uint32_t seed) {
    float sum = bits_to_unit(hash_combine(seed, base)), digit = 1;
    for (; index; index /= base) {
        digit *= 1 / (float)base;
        sum += digit * (float)(index % base);
    }
    return float_min(sum < 1 ? sum : sum - 1, 1 - 0x1p-24f);
}

/* Picks the lamp, and aims the lane at it. The lowest bases go to what spreads the light most. */
static void aim_at_lamp(struct flock *flock, int lane, uint32_t index) {
    struct volley *volley = flock->volley;
    struct caster_point point = casters_point(flock->plan->casters, volley->patch_index,
                                              jittered_place(index, volley->seed));
    struct surface *surface = &flock->surfaces[lane];
    *surface = point.surface;
    struct square_point pairs[2] = {
        {halton(index, 3, volley->seed), halton(index, 5, volley->seed)},
        {halton(index, 11, volley->seed), halton(index, 13, volley->seed)}};
    bool is_rough = surface->finish->roughness > 0;
    struct lamp_choice chosen = lamps_pick_for(flock->plan->lamps, volley->is_sunlit,
                                               surface->position, &pairs[is_rough].u);
    struct lamp_sample sample = lamp_sample(chosen.lamp, surface->position, pairs[is_rough]);
    if (vec3_dot(sample.direction, surface->normal) < 0)
        *surface = surface_other_side(*surface);
    float flux = sample.weight * vec3_dot(sample.direction, surface->shading_normal) * point.area /
                 chosen.chance * float_min(volley->count - (float)index, 1) / volley->count;
    if (!(flux > 0 && flux < INFINITY && lamp_beam_factor(chosen.lamp, NULL, sample) > 0))
        return;
    flock->fliers[lane] = (struct flier){
        .flux = vec3_scale(chosen.lamp->color, flux),
        .gain = 1,
        .lamp = chosen.lamp,
        .emitted = vec3_negate(sample.direction),
        .length = volley->is_sunlit ? surface->offset : sample.distance,
        .spread_radians = chosen.chance < 0.9f
                              ? 1
                              : chosen.lamp->radius / (volley->is_sunlit ? 1 : sample.distance),
        .choice = halton(index, 7, volley->seed),
        .seed = hash_combine(volley->seed, index),
        .facet = pairs[!is_rough]};
    packet_set_ray(&flock->packet, lane, surface_ray_origin(surface, surface->normal),
                   sample.direction, sample.distance - surface->offset);
}

/* Only a photon that has come through glass can leave it the right way. */
static bool is_inside_glass(const struct surface *surface) {
    return surface->is_back && surface->finish->glass > 0 && !surface->finish->is_pane;
}

static void note_refraction(struct flier *flier, const struct surface *surface) {
    float ratio = finish_index_ratio(surface->finish, surface->is_back);
    flier->gain /= ratio * ratio;
    if (surface->is_back && flier->entry_length > 0)
        flier->glass_depth += flier->length - flier->entry_length;
    flier->entry_length = surface->is_back ? 0 : flier->length;
}

/* Sends the lane on from its surface, or leaves it idle. Light that passes straight through a
 * caster is left to the shadow rays. */
static void bounce(struct flock *flock, int lane, vec3 direction, bool is_first) {
    struct flier *flier = &flock->fliers[lane];
    const struct surface *surface = &flock->surfaces[lane];
    struct branch branches[BRANCH_COUNT];
    flock->packet.distance[lane] = -1;
    specular_branches(surface, direction, flier->facet, branches);
    if (is_first)
        branches[BRANCH_THROUGH].weight = vec3_all(0);
    enum branch_kind kind = specular_choose(branches, flier->choice);
    if (kind == BRANCH_COUNT)
        return;
    flier->seed = hash_combine(flier->seed, 1);
    float chance =
        is_first ? 1 : float_min(vec3_largest(branches[kind].weight) / ROULETTE_WEIGHT, 1);
    if (bits_to_unit(flier->seed) >= chance)
        return;
    flier->flux = vec3_scale(vec3_multiply(flier->flux, branches[kind].weight), 1 / chance);
    flier->choice += flier->choice < 1 - GOLDEN_STEP ? GOLDEN_STEP : GOLDEN_STEP - 1;
    flier->facet = sample_sobol(0, hash_combine(flier->seed, 2));
    if (kind == BRANCH_REFRACTED)
        note_refraction(flier, surface);
    if (is_first) {
        flier->line_start = surface->position;
        flier->line_direction = kind == BRANCH_REFLECTED ? branches[kind].direction : direction;
        flier->bend_limit = rays_bend_limit(flock->scene, surface, flock->plan->bend_limit);
    }
    if (kind != BRANCH_THROUGH && surface->finish->roughness > 0) {
        flier->path = PATH_SEES_LAMPS;
        flier->spread_radians += 2 * surface->finish->roughness;
    } else if (kind == BRANCH_REFLECTED)
        flier->path = is_first ? specular_extend_path(flock->scene, PATH_STRAIGHT, surface, kind)
                               : PATH_SEES_LAMPS;
    packet_set_ray(&flock->packet, lane, surface_ray_origin(surface, branches[kind].direction),
                   branches[kind].direction, RAY_FOREVER);
}

static void launch(struct flock *flock, uint32_t first) {
    struct packet *packet = &flock->packet;
    packet_clear(packet);
    for (int lane = 0; lane < PACKET_SIZE && first + (uint32_t)lane < flock->volley->end; lane++)
        aim_at_lamp(flock, lane, first + (uint32_t)lane);
    unsigned lanes = packet_active_lanes(packet);
    for (unsigned rest = lanes; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        packet->unbent_lanes |= (unsigned)!is_inside_glass(&flock->surfaces[lane]) << lane;
        packet->point_lanes |= (unsigned)lamp_is_unseen(flock->fliers[lane].lamp) << lane;
    }
    packet->bend_limit = flock->plan->bend_limit;
    vec3 passed[PACKET_SIZE];
    rays_transmit_colors(flock->scene, NULL, packet, false, passed);
    flock->volley->ray_count += (uint64_t)__builtin_popcount(lanes);
    packet_clear(packet);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        struct flier *flier = &flock->fliers[lane];
        surface_paint(flock->scene, &flock->surfaces[lane], flier->emitted, 0,
                      &flock->painted[lane]);
        bounce(flock, lane, flier->emitted, true);
        if (packet->distance[lane] >= 0)
            flock->volley->open_flux += vec3_mean(flier->flux);
        flier->flux = vec3_multiply(flier->flux, passed[lane]);
        if (!(vec3_largest(passed[lane]) > 0))
            packet->distance[lane] = -1;
    }
}

/* The share of its light that shadow rays from this point do not find. */
static float own_share(const struct flier *flier, vec3 position) {
    if (flier->path == PATH_SEES_LAMPS)
        return 1;
    return 1 - rays_unbent_share(vec3_subtract(position, flier->line_start), flier->line_direction,
                                 flier->glass_depth, flier->bend_limit);
}

static void keep(struct flock *flock, const struct flier *flier, struct photon photon,
                 float share) {
    struct photon_list *list = &flock->volley->photons;
    share *= rays_glass_gain(flier->gain, lamp_is_unseen(flier->lamp));
    if (flier->lamp->beam)
        share *= beam_factor(flier->lamp->beam, flier->emitted, flier->length);
    photon.flux = vec3_scale(flier->flux, share);
    if (!(vec3_mean(photon.flux) > 0))
        return;
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = photon;
    else
        flock->is_out_of_memory = true;
}

static void keep_leg(struct flock *flock, int lane) {
    const struct packet *packet = &flock->packet;
    struct flier flier = flock->fliers[lane];
    vec3 start = packet_origin(packet, lane), direction = packet_direction(packet, lane);
    /* A leg into the sky is judged where it is as far off as the scene is wide. */
    float reach =
        float_min(packet->distance[lane], (float)sqrt(flock->plan->casters->patches->area_in_view));
    flier.length += reach;
    keep(flock, &flier,
         (struct photon){start, .direction = short_from_unit(direction),
                         .reach = packet->distance[lane]},
         own_share(&flier, vec3_add_scaled(start, direction, reach)));
}

static void keep_landing(struct flock *flock, int lane, float share) {
    const struct surface *surface = &flock->surfaces[lane];
    const struct patch_set *patches = flock->plan->casters->patches;
    uint32_t patch = patch_set_find_surface(patches, flock->scene, surface),
             point = patch_nearest_point(&patches->patches[patch], flock->scene, surface->position);
    keep(flock, &flock->fliers[lane],
         (struct photon){surface->position, .blur = flock->fliers[lane].blur,
                         .direction = short_from_unit(packet_direction(&flock->packet, lane)),
                         .normal = short_from_unit(surface->normal),
                         .point = patch * PATCH_POINT_COUNT + point},
         share);
}

static void land(struct flock *flock, int lane) {
    struct packet *packet = &flock->packet;
    struct flier *flier = &flock->fliers[lane];
    struct surface *surface = &flock->surfaces[lane];
    vec3 direction = packet_direction(packet, lane);
    *surface = rays_surface(flock->scene, packet, lane);
    flier->length += packet->distance[lane];
    flier->blur += flier->spread_radians * packet->distance[lane];
    packet->distance[lane] = -1;
    float share = own_share(flier, surface->position);
    if (!flock->plan->keeps_legs && share > 0 &&
        (vec3_largest(surface->finish->diffuse) > 0 || surface->finish->variations))
        keep_landing(flock, lane, share);
    if (!surface->finish->is_specular)
        return;
    /* This surface's own photons carry on what its shadow rays find. They use no mirror. */
    if (flier->path == PATH_STRAIGHT && !is_inside_glass(surface))
        flier->flux = vec3_scale(flier->flux, share);
    surface_paint(flock->scene, surface, direction, 0, &flock->painted[lane]);
    if (vec3_largest(flier->flux) > 0)
        bounce(flock, lane, direction, false);
}

static void fly(struct flock *flock) {
    struct packet *packet = &flock->packet;
    unsigned lanes = packet_active_lanes(packet);
    for (int depth = 0; lanes && depth < MOST_BOUNCES; depth++) {
        rays_intersect(flock->scene, packet);
        flock->volley->ray_count += (uint64_t)__builtin_popcount(lanes);
        for (; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            if (flock->plan->keeps_legs)
                keep_leg(flock, lane);
            if (packet->body[lane] == NO_BODY)
                packet->distance[lane] = -1;
            else
                land(flock, lane);
        }
        lanes = packet_active_lanes(packet);
    }
}

bool flight_trace(const struct flight_plan *plan, struct volley *volley) {
    struct flock flock = {.plan = plan, .scene = plan->casters->scene, .volley = volley};
    for (uint32_t first = volley->first; first < volley->end; first += PACKET_SIZE) {
        launch(&flock, first);
        fly(&flock);
    }
    return !flock.is_out_of_memory;
}
