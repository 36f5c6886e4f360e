#include "radiosity/caustics/photon_tracing.h"

#include "geometry/base/array.h"
#include "radiosity/transport/paths.h"

/* A photon that keeps less than this at a bounce goes on only by chance, so all stay about equal.
 */
#define ROULETTE_WEIGHT 0.7f
/* A coat spreads few of them far, so there they are kept lighter. */
#define COAT_ROULETTE_WEIGHT 0.2f
/* Light that glass moves by this many times the limit is beyond any doubt. */
#define GUESS_ERROR_RATIO 6
#define GOLDEN_STEP 0.618034f

enum { MOST_REFLECTIONS = 32 };

struct photon_path {
    vec3 flux;
    vec3 medium; /* its absorption */
    float gain;  /* for rays_glass_gain */
    const struct lamp *lamp;
    vec3 emitted; /* the direction in which it left the lamp */
    float length; /* since then; from a sun, since its caster */
    float spread_radians,
        blur;      /* by the lamp's width and by rough lobes; and what that has come to */
    float choice;  /* of the next way on, in [0, 1) */
    uint32_t seed; /* moves on at each bounce */
    uint32_t reflection_count;
    struct square_point facet;
    /* While a shadow ray could take much the same way: the line that it would follow. */
    enum lamp_path path;
    vec3 line_start, line_direction;
    float lamp_distance; /* from its start */
    bool is_curved;      /* any of the glass so far */
    float bend_limit;
    float glass_depth,
        entry_length; /* what it has crossed, and its length when it last entered, or 0 */
};

struct wavefront {
    struct packet packet;
    const struct photon_plan *plan;
    const struct scene *scene;
    struct batch *batch;
    struct photon_path paths[PACKET_SIZE];
    struct surface surfaces[PACKET_SIZE];
    struct bsdf textured[PACKET_SIZE];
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
static void aim_at_lamp(struct wavefront *wavefront, int lane, uint32_t index) {
    struct batch *batch = wavefront->batch;
    struct caster_point point = casters_point(wavefront->plan->casters, batch->patch_index,
                                              jittered_place(index, batch->seed));
    struct surface *surface = &wavefront->surfaces[lane];
    *surface = point.surface;
    struct square_point pairs[2] = {
        {halton(index, 3, batch->seed), halton(index, 5, batch->seed)},
        {halton(index, 11, batch->seed), halton(index, 13, batch->seed)}};
    bool is_rough = surface->bsdf->roughness > 0;
    struct lamp_choice chosen = lamps_pick_for(wavefront->plan->lamps, batch->is_sunlit,
                                               surface->position, &pairs[is_rough].u);
    struct lamp_sample sample = lamp_sample(chosen.lamp, NULL, surface->position, pairs[is_rough]);
    if (vec3_dot(sample.direction, surface->normal) < 0)
        *surface = surface_other_side(*surface);
    const struct patch *patch = &wavefront->plan->casters->patches->patches[batch->patch_index];
    if (!casters_has_both_sides(surface->bsdf) && surface->is_back != patch->is_back)
        return;
    float flux = sample.weight * vec3_dot(sample.direction, surface->shading_normal) * point.area /
                 chosen.chance * float_min(batch->count - (float)index, 1) / batch->count;
    if (!(flux > 0 && flux < INFINITY && sample.beam > 0))
        return;
    wavefront->paths[lane] = (struct photon_path){
        .flux = vec3_scale(chosen.lamp->color, flux),
        .gain = 1,
        .lamp = chosen.lamp,
        .emitted = vec3_negate(sample.direction),
        .lamp_distance = sample.distance,
        .length = batch->is_sunlit ? surface->offset : sample.distance,
        .spread_radians = chosen.chance < 0.9f
                              ? 1
                              : chosen.lamp->radius / (batch->is_sunlit ? 1 : sample.distance),
        .choice = halton(index, 7, batch->seed),
        .seed = hash_combine(batch->seed, index),
        .facet = pairs[!is_rough]};
    packet_set_ray(&wavefront->packet, lane, surface_ray_origin(surface, surface->normal),
                   sample.direction, sample.distance - surface->offset);
}

/* Only a photon that has come through glass can leave it the right way. */
static bool is_inside_glass(const struct surface *surface) {
    return surface->is_back && bsdf_is_solid(surface->bsdf) && !surface->bsdf->is_pane;
}

static void note_refraction(struct photon_path *path, const struct surface *surface, bool is_flat) {
    float ratio = bsdf_index_ratio(surface->bsdf, surface->is_back);
    path->gain /= ratio * ratio;
    path->is_curved |= !is_flat;
    if (surface->is_back && (path->entry_length > 0 || (path->lamp->shape != LAMP_SUN && is_flat)))
        path->glass_depth += path->length - path->entry_length;
    path->entry_length = surface->is_back ? 0 : path->length;
}

/* Sends the lane on from its surface, or leaves it idle. Light that passes straight through a
 * caster is left to the shadow rays. */
static void bounce(struct wavefront *wavefront, int lane, vec3 direction, bool is_first) {
    struct photon_path *path = &wavefront->paths[lane];
    const struct surface *surface = &wavefront->surfaces[lane];
    wavefront->packet.distance[lane] = -1;
    struct lobe_sample sample;
    bool is_coat = !is_first && !surface->bsdf->plain->is_specular;
    enum lobe lobe =
        (is_first ? (wavefront->plan->are_virtual ? path_pick_turned : path_pick_thrown)
                  : (is_coat ? path_pick_thrown : path_pick_specular))(
            surface, direction, path->facet, path->choice, &sample);
    if (lobe == LOBE_COUNT ||
        (lobe == LOBE_REFLECTION && path->reflection_count++ == MOST_REFLECTIONS))
        return;
    path->seed = hash_combine(path->seed, 1);
    float least_weight = is_coat ? COAT_ROULETTE_WEIGHT : ROULETTE_WEIGHT,
          chance = is_first ? 1 : float_min(vec3_largest(sample.weight) / least_weight, 1);
    if (bits_to_unit(path->seed) >= chance)
        return;
    path->flux = vec3_scale(vec3_multiply(path->flux, sample.weight), 1 / chance);
    path->choice += path->choice < 1 - GOLDEN_STEP ? GOLDEN_STEP : GOLDEN_STEP - 1;
    path->facet = sample_sobol(0, hash_combine(path->seed, 2));
    path->medium = surface_medium_after(surface, path->medium, sample.direction);
    if (lobe == LOBE_REFRACTION && !surface->bsdf->is_thin)
        note_refraction(path, surface, surface_is_flat(wavefront->scene, surface));
    if (is_first) {
        path->line_start = surface->position;
        path->line_direction = lobe == LOBE_REFLECTION ? sample.direction : direction;
        path->bend_limit = rays_bend_limit(wavefront->scene, surface, wavefront->plan->bend_limit);
    }
    float roughness =
        lobe == LOBE_CLEARCOAT ? surface->bsdf->clearcoat_roughness : surface->bsdf->roughness;
    if (lobe == LOBE_CLEARCOAT || (lobe != LOBE_THROUGH && roughness > 0)) {
        path->path = PATH_SEES_LAMPS;
        path->spread_radians += 2 * roughness;
    } else if (lobe == LOBE_REFLECTION)
        path->path = is_first ? lamp_path_extend(wavefront->scene, PATH_STRAIGHT, surface, lobe)
                              : PATH_SEES_LAMPS;
    packet_set_ray(&wavefront->packet, lane, surface_ray_origin(surface, sample.direction),
                   sample.direction, RAY_FOREVER);
}

static void launch(struct wavefront *wavefront, uint32_t first) {
    struct packet *packet = &wavefront->packet;
    packet_clear(packet);
    for (int lane = 0; lane < PACKET_SIZE && first + (uint32_t)lane < wavefront->batch->end; lane++)
        aim_at_lamp(wavefront, lane, first + (uint32_t)lane);
    unsigned lanes = packet_active_lanes(packet);
    for (unsigned rest = lanes; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        packet->unbent_lanes |= (unsigned)!is_inside_glass(&wavefront->surfaces[lane]) << lane;
        packet->point_lanes |= (unsigned)wavefront->paths[lane].lamp->keeps_flux << lane;
    }
    packet->bend_limit = wavefront->plan->bend_limit;
    vec3 passed[PACKET_SIZE];
    rays_transmit_colors(wavefront->scene, NULL, packet, false, passed);
    wavefront->batch->ray_count += (uint64_t)__builtin_popcount(lanes);
    packet_clear(packet);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        struct photon_path *path = &wavefront->paths[lane];
        surface_texture(wavefront->scene, &wavefront->surfaces[lane], path->emitted, 0,
                        &wavefront->textured[lane]);
        bounce(wavefront, lane, path->emitted, true);
        if (packet->distance[lane] >= 0)
            wavefront->batch->open_flux += vec3_mean(path->flux);
        path->flux = vec3_multiply(path->flux, passed[lane]);
        if (!(vec3_largest(passed[lane]) > 0))
            packet->distance[lane] = -1;
    }
}

/* The share of its light that shadow rays from this point do not find. */
static float own_share(const struct photon_path *path, vec3 position, float limit) {
    if (path->path == PATH_SEES_LAMPS)
        return 1;
    float open_depth = path->entry_length > 0 && path->lamp->shape != LAMP_SUN
                           ? path->length - path->entry_length
                           : 0;
    return 1 - rays_unbent_share(vec3_subtract(position, path->line_start), path->line_direction,
                                 path->glass_depth + open_depth, limit);
}

/* A shadow ray only guesses how curved glass bends it. Where the guess could decide, one is asked,
 * so that no light is lost between the two. */
static float landed_share(const struct wavefront *wavefront, const struct photon_path *path,
                          const struct surface *surface) {
    float share = own_share(path, surface->position, path->bend_limit);
    if (path->path != PATH_STRAIGHT || !path->is_curved ||
        own_share(path, surface->position, GUESS_ERROR_RATIO * path->bend_limit) >= 1)
        return share;
    vec3 origin = surface_ray_origin(surface, surface->normal), toward = vec3_negate(path->emitted);
    float reach = path->lamp_distance;
    if (path->lamp->shape != LAMP_SUN) {
        toward = vec3_subtract(vec3_add_scaled(path->line_start, toward, reach), origin);
        reach = vec3_length(toward) * (1 - 1e-4f);
    }
    float carried = rays_traced_unbent_share(wavefront->scene, origin, vec3_normalize(toward),
                                             reach, wavefront->plan->bend_limit);
    return carried < 0 ? share : 1 - carried;
}

static void keep(struct wavefront *wavefront, const struct photon_path *path, struct photon photon,
                 float share) {
    struct photon_list *list = &wavefront->batch->photons;
    share *= rays_glass_gain(path->gain, path->lamp->keeps_flux);
    if (path->lamp->beam)
        share *= beam_factor(path->lamp->beam, path->emitted, path->length);
    photon.flux = vec3_scale(path->flux, share);
    if (!(vec3_mean(photon.flux) > 0))
        return;
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = photon;
    else
        wavefront->is_out_of_memory = true;
}

static void keep_leg(struct wavefront *wavefront, int lane) {
    const struct packet *packet = &wavefront->packet;
    struct photon_path path = wavefront->paths[lane];
    vec3 start = packet_origin(packet, lane), direction = packet_direction(packet, lane);
    /* A leg into the sky is judged where it is as far off as the scene is wide. */
    float reach = float_min(packet->distance[lane],
                            (float)sqrt(wavefront->plan->casters->patches->area_in_view));
    path.length += reach;
    keep(wavefront, &path,
         (struct photon){start, .direction = short_from_unit(direction),
                         .reach = packet->distance[lane]},
         own_share(&path, vec3_add_scaled(start, direction, reach), path.bend_limit));
}

static void keep_landing(struct wavefront *wavefront, int lane, float share) {
    const struct surface *surface = &wavefront->surfaces[lane];
    const struct patch_set *patches = wavefront->plan->casters->patches;
    uint32_t patch = patch_set_find_surface(patches, wavefront->scene, surface),
             point =
                 patch_nearest_point(&patches->patches[patch], wavefront->scene, surface->position);
    keep(wavefront, &wavefront->paths[lane],
         (struct photon){surface->position, .blur = wavefront->paths[lane].blur,
                         .direction = short_from_unit(packet_direction(&wavefront->packet, lane)),
                         .normal = short_from_unit(surface->normal),
                         .point = patch * PATCH_POINT_COUNT + point},
         share);
}

static void land(struct wavefront *wavefront, int lane) {
    struct packet *packet = &wavefront->packet;
    struct photon_path *path = &wavefront->paths[lane];
    struct surface *surface = &wavefront->surfaces[lane];
    vec3 direction = packet_direction(packet, lane);
    *surface = rays_surface(wavefront->scene, packet, lane);
    path->medium = surface_medium_before(surface, path->medium);
    path->flux =
        vec3_multiply(path->flux, medium_transmittance(path->medium, packet->distance[lane]));
    path->length += packet->distance[lane];
    path->blur += path->spread_radians * packet->distance[lane];
    packet->distance[lane] = -1;
    float share = landed_share(wavefront, path, surface);
    if (!wavefront->plan->keeps_legs && share > 0 && bsdf_scatters_diffusely(surface->bsdf))
        keep_landing(wavefront, lane, share);
    if (!surface->bsdf->is_specular && !photon_goes_on_by_coat(surface->bsdf))
        return;
    /* This surface's own photons carry on what its shadow rays find. They use no mirror. */
    if (path->path == PATH_STRAIGHT && !is_inside_glass(surface))
        path->flux = vec3_scale(path->flux, share);
    surface_texture(wavefront->scene, surface, direction, 0, &wavefront->textured[lane]);
    if (vec3_largest(path->flux) > 0)
        bounce(wavefront, lane, direction, false);
}

static bool visit_hit(void *context, struct packet *packet, int lane, int depth) {
    (void)depth;
    struct wavefront *wavefront = context;
    if (wavefront->plan->keeps_legs)
        keep_leg(wavefront, lane);
    if (packet->instance[lane] == NO_INSTANCE)
        return false;
    land(wavefront, lane);
    return packet->distance[lane] >= 0;
}

bool photon_batch_trace(const struct photon_plan *plan, struct batch *batch) {
    struct wavefront wavefront = {.plan = plan, .scene = plan->casters->scene, .batch = batch};
    for (uint32_t first = batch->first; first < batch->end; first += PACKET_SIZE) {
        launch(&wavefront, first);
        packet_set_unseen(&wavefront.packet, HIDDEN_FROM_SHADOW);
        rays_intersect(wavefront.scene, &wavefront.packet);
        batch->ray_count += (uint64_t)__builtin_popcount(packet_active_lanes(&wavefront.packet));
        batch->ray_count += rays_follow(wavefront.scene, &wavefront.packet, visit_hit, &wavefront);
    }
    return !wavefront.is_out_of_memory;
}
