#include "radiosity/lights/direct.h"

#include "geometry/scene/rays.h"
#include "geometry/scene/sweep.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/lights/crowding.h"

/* The fraction of the root of 2, which keeps out of step with the golden ratio of the lattice. */
#define ROOT_TWO_STEP 0x6a09e667u

/* What the rays to one entry of the cut found. */
struct tally {
    float weight;
    vec3 passed_weight;
    float least_passed, most_passed;
    float least_beam, most_beam; /* factors */
    float sharpness; /* summed over dimmed rays: the cell's size over the penumbra's, squared */
    uint32_t ray_count, dimmed_count;
};

struct shadows {
    struct packet packet;
    const struct scene *scene;
    const struct lamps *lamps;
    const struct direct_query *query;
    struct terminator terminator;
    bool is_probing;
    uint64_t ray_count;
    int lane_count;
    const struct mirror *mirror; /* of all the waiting lanes */
    uint32_t lane_entries[PACKET_SIZE];
    float lane_weights[PACKET_SIZE], lane_reaches[PACKET_SIZE], lane_times[PACKET_SIZE];
    struct crowding crowding; /* for the entry at hand */
    struct lamp_cut cut;
    struct tally tallies[LAMP_CUT_CAPACITY];
};

/* A blocker at distance t, before a lamp of width w at distance d, casts a penumbra t w / (d - t)
 * wide. */
static float sharpness(const struct lamp *lamp, float cell_size, float blocker_distance,
                       float lamp_distance) {
    float width = lamp_is_flat(lamp) ? lamp->area / (FLAT_LAMP_WIDTH * lamp->radius)
                                     : ROUND_LAMP_WIDTH * lamp->radius;
    float beyond = lamp->shape == LAMP_SUN ? 1 : lamp_distance - blocker_distance;
    float ratio =
        float_min(cell_size * beyond / float_max(blocker_distance * width, 1e-30f), SHARPEST_RATIO);
    return ratio * ratio;
}

static void trace_lanes(struct shadows *shadows) {
    if (!shadows->lane_count)
        return;
    for (int lane = shadows->lane_count; lane < PACKET_SIZE; lane++)
        shadows->packet.distance[lane] = -1;
    bool wants_distance = shadows->is_probing && shadows->query->cell_size > 0;
    vec3 colors[PACKET_SIZE];
    rays_transmit_colors(shadows->scene, shadows->mirror, &shadows->packet, wants_distance, colors);
    for (int lane = 0; lane < shadows->lane_count; lane++) {
        uint32_t entry = shadows->lane_entries[lane];
        struct tally *tally = &shadows->tallies[entry];
        float passed = vec3_mean(colors[lane]);
        tally->passed_weight =
            vec3_add_scaled(tally->passed_weight, colors[lane], shadows->lane_weights[lane]);
        tally->least_passed = float_min(tally->least_passed, passed);
        tally->most_passed = float_max(tally->most_passed, passed);
        tally->dimmed_count += passed < 1;
        if (wants_distance && passed < 1)
            tally->sharpness +=
                sharpness(shadows->cut.entries[entry].lamp, shadows->query->cell_size,
                          shadows->packet.distance[lane], shadows->lane_reaches[lane]);
    }
    shadows->packet.unbent_lanes = shadows->packet.point_lanes = 0;
    shadows->ray_count += (uint64_t)shadows->lane_count;
    shadows->lane_count = 0;
}

/* A cluster that the cut had no room to open is measured by its rays alone. */
static bool is_rough(const struct cut_entry *entry) {
    return entry->error > ROUGH_CLUSTER_ERROR * entry->irradiance;
}

static void queue_ray(struct shadows *shadows, uint32_t entry_index, vec3 origin,
                      struct square_point point, uint32_t index, uint32_t seed) {
    const struct cut_entry *entry = &shadows->cut.entries[entry_index];
    const struct direct_query *query = shadows->query;
    const struct lamp *leaf =
        lamps_pick_spaced(shadows->lamps, entry->lamp, index,
                          shadows->tallies[entry_index].ray_count, seed, &point.u);
    float time = bits_to_unit(index * ROOT_TWO_STEP + seed * 0x85ebca6bu);
    float stretch = shadows->crowding.is_needed ? crowding_move(&shadows->crowding, 0, &point.u) *
                                                      crowding_move(&shadows->crowding, 1, &point.v)
                                                : 1;
    struct lamp_sample sample = lamp_sample(leaf, entry->mirror, origin, point);
    float weight = stretch * sample.weight * vec3_dot(sample.direction, query->normal);
    if (!(weight > 0))
        return;
    weight *= leaf == entry->lamp ? 1 : entry->lamp->power / leaf->power;
    /* A beam dims a ray just as a shadow does. */
    float beam = sample.beam;
    if (query->near_reach > 0 && !entry->mirror)
        beam *= direct_far_share(sample.distance, query->near_reach);
    struct tally *tally = &shadows->tallies[entry_index];
    tally->weight += weight;
    tally->least_beam = float_min(tally->least_beam, beam);
    tally->most_beam = float_max(tally->most_beam, beam);
    if (beam <= 0)
        return;
    int lane = shadows->lane_count++;
    packet_set_ray(&shadows->packet, lane, origin, sample.direction, sample.distance);
    if (leaf->carrier && shadows->packet.times && !entry->mirror)
        sweep_aim_shadow_ray(leaf->carrier, time, &shadows->packet, lane);
    if (shadows->terminator.height > 0)
        terminator_lift_ray(shadows->scene, &shadows->terminator, &shadows->packet, lane);
    shadows->packet.unbent_lanes |= (unsigned)leaf->casts_photons << lane;
    shadows->packet.point_lanes |= (unsigned)leaf->keeps_flux << lane;
    shadows->lane_entries[lane] = entry_index;
    if (leaf->shape == LAMP_VIRTUAL && !entry->mirror)
        weight *= 1 - coat_curve_at(leaf->coat, fabsf(vec3_dot(sample.direction, leaf->axis)));
    shadows->lane_weights[lane] = weight * beam;
    shadows->lane_times[lane] = time;
    shadows->lane_reaches[lane] = sample.distance;
    if (shadows->lane_count == PACKET_SIZE)
        trace_lanes(shadows);
}

/* A shadow's edge reaches the rim of a lamp first, so probes crowd there: the first four to the
 * corners, and a third of the rest to the sides. */
static struct square_point push_to_rim(const struct lamp *lamp, struct square_point point,
                                       uint32_t index) {
    const float inset = RIM_INSET;
    if (index < 4 && lamp_is_flat(lamp))
        return (struct square_point){index & 1 ? 1 - inset : inset, index & 2 ? 1 - inset : inset};
    if (!lamp_is_flat(lamp))
        return (struct square_point){float_min(RIM_ROUND_STRETCH * point.u, 1 - inset), point.v};
    return (struct square_point){
        float_clamp(RIM_FLAT_STRETCH * point.u - RIM_FLAT_SHIFT, inset, 1 - inset),
        float_clamp(RIM_FLAT_STRETCH * point.v - RIM_FLAT_SHIFT, inset, 1 - inset)};
}

static void queue_entry(struct shadows *shadows, uint32_t entry_index, uint32_t count) {
    const struct direct_query *query = shadows->query;
    const struct lamp *lamp = shadows->cut.entries[entry_index].lamp;
    uint32_t seed = hash_combine(query->seed, (uint32_t)(lamp - shadows->lamps->nodes));
    bool seeks_rim = shadows->is_probing && query->settings.most_ray_count &&
                     lamp->shape != LAMP_CLUSTER && count >= RIM_LEAST_PROBES;
    bool uses_origins = shadows->is_probing || query->cell_size == 0;
    if (shadows->mirror != shadows->cut.entries[entry_index].mirror)
        trace_lanes(shadows);
    shadows->mirror = shadows->cut.entries[entry_index].mirror;
    shadows->crowding = shadows->mirror ? (struct crowding){.is_needed = false}
                                        : crowding_for(lamp, query->position);
    shadows->tallies[entry_index] =
        (struct tally){.least_passed = 1, .least_beam = INFINITY, .ray_count = count};
    for (uint32_t index = 0, origin = 0; index < count; index++) {
        struct square_point point =
            !seeks_rim ? sample_lattice(index, count, seed)
            : lamp_is_flat(lamp)
                ? push_to_rim(lamp, sample_lattice(index < 4 ? 0 : index - 4, count - 4, seed),
                              index)
                : push_to_rim(lamp, sample_lattice(index, count, seed), index);
        queue_ray(shadows, entry_index, uses_origins ? query->origins[origin] : query->position,
                  point, index, seed);
        origin = origin + 1 < query->origin_count ? origin + 1 : 0;
    }
}

/* Whole eights where there are enough, so that a packet goes to one lamp. */
static uint32_t round_ray_count(float wanted) {
    return wanted < 5 ? (uint32_t)float_max(wanted + 0.5f, 1) : 8 * (uint32_t)(wanted / 8 + 0.5f);
}

static float entry_scale(const struct cut_entry *entry) {
    return is_rough(entry) ? float_max(entry->irradiance, ROUGH_CLUSTER_SCALE * entry->error)
                           : entry->irradiance;
}

static vec3 entry_irradiance(const struct cut_entry *entry, const struct tally *tally) {
    return vec3_scale(tally->passed_weight, is_rough(entry) ? 1 / (float)tally->ray_count
                                            : tally->weight > 1e-30f
                                                ? entry->irradiance / tally->weight
                                                : 0);
}

/* Among the rays, against the strongest. */
static float beam_change(const struct tally *tally) {
    return tally->most_beam > tally->least_beam ? 1 - tally->least_beam / tally->most_beam : 0;
}

/* A weak lamp may be the only one in view, so its probes fall only with the root of its share. */
static uint32_t probe_count(const struct shadows *shadows, float share) {
    return round_ray_count((float)shadows->query->settings.probe_ray_count *
                           sqrtf(float_min(share, 1)));
}

static void probe_lamps(struct shadows *shadows) {
    float total = 0;
    for (uint32_t index = 0; index < shadows->cut.count; index++)
        total += entry_scale(&shadows->cut.entries[index]);
    for (uint32_t index = 0; index < shadows->cut.count; index++)
        queue_entry(shadows, index,
                    probe_count(shadows, entry_scale(&shadows->cut.entries[index]) / total));
    trace_lanes(shadows);
    /* If all its probes met lamps that face away, a cluster's shadow is still unknown. */
    for (uint32_t index = 0; index < shadows->cut.count; index++)
        if (shadows->tallies[index].weight <= 0 &&
            shadows->tallies[index].ray_count < RIM_LEAST_PROBES &&
            shadows->cut.entries[index].lamp->shape == LAMP_CLUSTER &&
            !is_rough(&shadows->cut.entries[index]))
            queue_entry(shadows, index, RIM_LEAST_PROBES);
    trace_lanes(shadows);
}

/* The light against which each lamp's share is judged. */
static float found_total(const struct shadows *shadows) {
    const struct lamp_cut *cut = &shadows->cut;
    float total = shadows->query->other_irradiance + SHADOW_FLOOR_SHARE * cut->irradiance + 1e-30f;
    for (uint32_t index = 0; index < cut->count; index++)
        total += vec3_mean(entry_irradiance(&cut->entries[index], &shadows->tallies[index]));
    return total;
}

static bool is_settled(const struct cut_entry *entry, const struct tally *tally) {
    return is_rough(entry)
               ? tally->most_passed == 0 && tally->weight > 0
               : tally->weight > 0 && tally->most_passed - tally->least_passed < SETTLED_SPREAD &&
                     beam_change(tally) * tally->most_passed < SETTLED_SPREAD;
}

/* Where strong lamps turn out to be hidden, a weak one matters far more than its few probes
 * supposed. If those happened to agree, the point would be a speck. */
static void probe_again(struct shadows *shadows) {
    float total = found_total(shadows);
    for (uint32_t index = 0; index < shadows->cut.count; index++) {
        const struct cut_entry *entry = &shadows->cut.entries[index];
        uint32_t count = probe_count(shadows, entry_scale(entry) / total);
        if (count >= 2 * shadows->tallies[index].ray_count &&
            shadows->tallies[index].ray_count < RIM_LEAST_PROBES &&
            is_settled(entry, &shadows->tallies[index]))
            queue_entry(shadows, index, count);
    }
    trace_lanes(shadows);
}

/* Linear interpolation errs with the square of the cell's size: over a penumbra's width, and over
 * the distance to the lamp. */
static float interpolation_error(const struct shadows *shadows, uint32_t index) {
    const struct lamp *lamp = shadows->cut.entries[index].lamp;
    const struct mirror *mirror = shadows->cut.entries[index].mirror;
    const struct tally *tally = &shadows->tallies[index];
    float ratio = lamp->shape == LAMP_SUN
                      ? 0
                      : float_min(shadows->query->cell_size /
                                      vec3_distance(mirror ? mirror_point(mirror, lamp->center)
                                                           : lamp->center,
                                                    shadows->query->position),
                                  1);
    float error =
        (FALLOFF_ERROR * ratio * ratio + BEAM_ERROR * beam_change(tally) * beam_change(tally)) *
        tally->most_passed;
    if (tally->most_passed > tally->least_passed) {
        float dimmed = (float)tally->dimmed_count / (float)tally->ray_count;
        float mixed = float_clamp(4 * float_min(dimmed, 1 - dimmed), PENUMBRA_LEAST_MIX, 1) *
                      (tally->most_passed - tally->least_passed);
        error += PENUMBRA_ERROR * mixed * tally->sharpness / (float)tally->dimmed_count;
    }
    return error;
}

static float sine_of(const struct lamp *lamp, vec3 position) {
    return lamp->radius /
           (lamp->shape == LAMP_SUN ? 1 : vec3_distance(lamp->center, position) + 1e-30f);
}

/* A large lamp may show through a gap that all its probes missed, as one behind a window does. The
 * sign is that points nearby get light which this one lacks. */
static bool may_be_missed(const struct shadows *shadows, uint32_t index, float total) {
    const struct direct_query *query = shadows->query;
    const struct cut_entry *entry = &shadows->cut.entries[index];
    float found = total - query->other_irradiance, lacking = query->expected_irradiance - found;
    return shadows->tallies[index].most_passed <= 0 && lacking > LACKING_SHARE * total &&
           entry_scale(entry) > lacking && sine_of(entry->lamp, query->position) > LARGE_LAMP_SINE;
}

/* A soft sun may be a hundred times as bright as the room that it shines into, so the faintest
 * fringe of its patch shows, and probes miss that. This is the factor on the most rays that such a
 * lamp needs, or 0. */
static float window_care(const struct shadows *shadows, uint32_t index, float total) {
    const struct direct_query *query = shadows->query;
    const struct cut_entry *entry = &shadows->cut.entries[index];
    const struct tally *tally = &shadows->tallies[index];
    float excess = entry_scale(entry) * tally->most_beam /
                   (total - (SHADOW_FLOOR_SHARE - WINDOW_FLOOR_SHARE) * shadows->cut.irradiance);
    if (!(WINDOW_CARE_PER_EXCESS * excess > 1) || !query->openings || entry->mirror ||
        (tally->most_passed > 0 && is_settled(entry, tally)))
        return 0;
    float sine = sine_of(entry->lamp, query->position),
          penumbra = sine * openings_distance_toward(query->openings, entry->lamp, query->position),
          least = sine > LARGE_LAMP_SINE
                      ? 0
                      : WINDOW_PENUMBRA_CELLS * float_max(query->cell_size, query->pixel_width);
    return penumbra > least ? float_min(WINDOW_CARE_PER_EXCESS * excess, MOST_WINDOW_CARE) : 0;
}

/* Returns the error of interpolation. */
static float measure_penumbrae(struct shadows *shadows) {
    const struct lamp_cut *cut = &shadows->cut;
    probe_again(shadows);
    float total = found_total(shadows), error = 0;
    shadows->is_probing = false;
    /* Deep in a penumbra a lamp outweighs all that arrives. Elements pool their noise there, but a
     * pixel needs more rays, if it has few lamps to pay for. */
    float most_share =
        shadows->query->cell_size > 0 ? 1 : float_max(MOST_LAMP_SHARE / (float)cut->count, 1);
    for (uint32_t index = 0; index < cut->count; index++) {
        const struct tally *tally = &shadows->tallies[index];
        float share = float_min(entry_scale(&cut->entries[index]) *
                                    (tally->most_beam > 0 ? tally->most_beam : 1) / total,
                                MOST_LAMP_SHARE);
        error += share * interpolation_error(shadows, index);
        /* The noise of n stratified rays falls as n^-3/4, so equal noise needs about n ~ share. */
        float care = window_care(shadows, index, total);
        uint32_t count = round_ray_count((float)shadows->query->settings.most_ray_count *
                                         float_max(float_min(share, most_share), care));
        if (is_settled(&cut->entries[index], tally)
                ? care > 0 || may_be_missed(shadows, index, total)
                : count > tally->ray_count || tally->ray_count >= 8)
            queue_entry(shadows, index, count > 8 ? count : 8);
    }
    trace_lanes(shadows);
    return error;
}

/* Radiance times solid angle. A cone of the half angle a has the light vector pi L sin^2 a, and the
 * solid angle 2 pi (1 - cos a). */
static float fluence_of(const struct cut_entry *entry) {
    float length = vec3_length(entry->vector), radiance = entry->lamp->peak_radiance;
    return length * 2 / (1 + sqrtf(float_max(1 - length / (PI_F * radiance), 0)));
}

static void add_parts(struct lamp_parts *parts, const struct cut_entry *entry, vec3 irradiance) {
    float small = entry->mirror ? 0 : entry->lamp->casts_photons ? 1 : entry->lamp->small_share;
    parts->small_irradiance = vec3_add_scaled(parts->small_irradiance, irradiance, small);
    if (small < 1 && vec3_length(entry->vector) > 0)
        parts->large_vector = vec3_add_scaled(parts->large_vector, vec3_normalize(entry->vector),
                                              (1 - small) * vec3_mean(irradiance));
}

struct irradiance direct_light(const struct scene *scene, const struct lamps *lamps,
                               const struct direct_query *query, uint64_t *ray_count) {
    struct irradiance result = {0};
    struct shadows shadows; /* large, and filled only as far as it is used */
    lamps_cut(lamps, query->position, query->normal, query->cell_size,
              query->settings.most_lamp_count, &shadows.cut);
    for (uint32_t index = 0; index < query->left_out_count; index++)
        lamps_cut_leave_out(lamps, query->position, query->normal, query->left_out[index],
                            &shadows.cut);
    if (!shadows.cut.count)
        return result;
    shadows.scene = scene;
    shadows.lamps = lamps;
    shadows.query = query;
    shadows.is_probing = true;
    shadows.terminator = query->terminator;
    shadows.ray_count = 0;
    shadows.lane_count = 0;
    shadows.mirror = NULL;
    packet_clear(&shadows.packet);
    memset(shadows.lane_times, 0, sizeof shadows.lane_times);
    shadows.packet.times = query->is_timed && scene->is_swept ? shadows.lane_times : NULL;
    shadows.packet.bend_limit = lamps->bend_limit;
    shadows.packet.shadow_width = query->pixel_width;
    probe_lamps(&shadows);
    if (query->settings.most_ray_count)
        result.error = measure_penumbrae(&shadows);
    *ray_count += shadows.ray_count;

    vec3 vector = vec3_all(0);
    float slant = 0;
    for (uint32_t index = 0; index < shadows.cut.count; index++) {
        const struct cut_entry *entry = &shadows.cut.entries[index];

        vec3 color =
            entry->mirror
                ? vec3_multiply(entry->lamp->color,
                                mirror_reflectance(entry->mirror, vec3_normalize(entry->vector)))
                : entry->lamp->color;
        color = vec3_multiply(color, entry_irradiance(entry, &shadows.tallies[index]));
        result.value = vec3_add(result.value, color);
        if (query->parts)
            add_parts(query->parts, entry, color);
        if (is_rough(entry))
            continue;
        vector = vec3_add_scaled(vector, entry->vector, vec3_mean(color) / entry->irradiance);
        slant += vec3_mean(color) * (fluence_of(entry) / entry->irradiance - 2);
    }
    float mean = vec3_mean(result.value);
    if (mean > 1e-20f) {
        result.tilt = vec3_scale(
            vec3_add_scaled(vector, query->normal, -vec3_dot(vector, query->normal)), 1 / mean);
        result.slant = slant / mean;
    }
    return result;
}
