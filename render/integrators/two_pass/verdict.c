#include "render/integrators/two_pass/verdict.h"

#include "radiosity/elements/change.h"
#include "radiosity/elements/shading.h"

struct judge {
    /* The samples of gloss that wait for a packet. */
    struct packet packet;
    const struct sighting *waiting[PACKET_SIZE];
    vec3 waiting_gains[PACKET_SIZE];
    int waiting_count;
    vec3 gain; /* of gathered light, at the last sighting that is no gloss */
    /* In radiance: what the samples find that scaling leaves wrong, and what they may have missed.
     */
    vec3 gloss_errors[ZONE_COUNT];
    float gloss_risks[ZONE_COUNT];
    float mover_radiance;
    float doubts[ZONE_COUNT]; /* in squares */
    const struct sighting_job *job;
    const struct sightings *sightings;
    struct verdict *verdict;
};

static uint32_t zone_of(uint32_t square) {
    const uint32_t side = ZONE_PIXELS / SIGHTING_PIXELS;
    return square / SQUARES_ALONG / side * ZONES_ALONG + square % SQUARES_ALONG / side;
}

static void raise_need(const struct judge *judge, uint32_t zone, float need) {
    judge->verdict->needs[zone] = float_max(judge->verdict->needs[zone], need);
}

/* A need that is sure counts by itself. Others count only where several squares have them. */
static void add_need(struct judge *judge, const struct sighting *sighting, float need,
                     bool is_sure) {
    need *= float_min(sighting->weight / FULL_SIGHTING_WEIGHT, 1);
    if (is_sure && sighting->spread <= 0)
        raise_need(judge, zone_of(sighting->square), need);
    else
        judge->doubts[zone_of(sighting->square)] += need;
}

/* sRGB is nearly a square root. Past white only the ratio matters. */
static float levels_per_radiance(const struct viewing *viewing, float radiance) {
    float shown = viewing_expose(viewing, radiance);
    return 127 * viewing->most_gain * viewing_contrast(viewing, shown) /
           (shown < 1 ? sqrtf(shown + 0.005f) : shown * shown);
}

/* The share of the sighting's cone that movers may fill. */
static float mover_share(const struct judge *judge, const struct sighting *sighting) {
    float angle = eye_middle_cone(judge->job->lens->views).angle_radians,
          start_width = sighting->width -
                        (sighting->instance_index == NO_INSTANCE ? 0 : angle * sighting->distance);
    struct cone cone = {sighting->origin, sighting->direction, sighting->distance,
                        SIGHTING_MARGIN_PIXELS * float_max(start_width, 0),
                        SIGHTING_MARGIN_PIXELS * angle + float_min(sighting->spread, 1)};
    float cover = mover_bounds_cover_in(&judge->job->reader->lighting->movers, &cone);
    return sighting->spread > 0 ? float_min(cover / (cone.slope * cone.slope), 1)
                                : (float)(cover > 0);
}

/* No one sample counts for more than white, or a spark would decide. */
static void judge_gloss(struct judge *judge) {
    const struct lighting *now = judge->job->reader->lighting;
    struct packet moved = judge->packet;
    rays_intersect_moving(now->scene, &moved);
    vec3 white = vec3_all(1 / now->scene->viewing.most_gain);
    for (int lane = 0; lane < judge->waiting_count; lane++) {
        const struct sighting *sighting = judge->waiting[lane];
        vec3 before = sighting_patch_radiance(now->still, &judge->packet, lane),
             scaled = vec3_multiply(before, vec3_add(vec3_all(1), judge->waiting_gains[lane])),
             error = vec3_subtract(vec3_min(sighting_patch_radiance(now, &moved, lane), white),
                                   vec3_min(scaled, white));
        uint32_t zone = zone_of(sighting->square);
        float weight = sighting->weight * ZONE_COUNT / SQUARE_COUNT;
        judge->gloss_errors[zone] = vec3_add_scaled(judge->gloss_errors[zone], error, weight);
        judge->gloss_risks[zone] += weight * mover_share(judge, sighting) * GLOSS_MOVER_CONTRAST *
                                    float_max(vec3_mean(before), judge->mover_radiance);
    }
    packet_clear(&judge->packet);
    packet_set_unseen(&judge->packet, HIDDEN_FROM_REFLECTION);
    judge->waiting_count = 0;
}

static void queue_gloss(struct judge *judge, const struct sighting *sighting) {
    int lane = judge->waiting_count++;
    struct packet *packet = &judge->packet;
    judge->waiting[lane] = sighting;
    judge->waiting_gains[lane] = judge->gain;
    packet_set_ray(packet, lane, sighting->origin, sighting->direction, sighting->distance);
    packet->instance[lane] = sighting->instance_index;
    packet->triangle[lane] = sighting->triangle;
    lane_set(packet->normal, lane, vec3_scale(sighting->direction, sighting->is_back ? 1 : -1));
    if (judge->waiting_count == PACKET_SIZE)
        judge_gloss(judge);
}

/* A lobe sees a part of the room, whose change may be none of the whole's, or twice as much. */
static float gloss_need(const struct judge *judge, const struct sighting *sighting,
                        const struct change *change) {
    float levels = sighting->gloss * vec3_largest(vec3_abs(change->gain)) *
                   levels_per_radiance(&judge->job->reader->lighting->scene->viewing,
                                       judge->sightings->radiances[sighting->square]);
    return float_ramp(levels / judge->job->settings->gloss.noise_levels, PLATE_GLOSS_RAMP);
}

static void judge_light(struct judge *judge, const struct sighting *sighting) {
    struct lighting_reader *reader = judge->job->reader;
    struct surface surface =
        surface_at(reader->lighting->scene, sighting->instance_index, sighting->triangle,
                   sighting->u, sighting->v, sighting->is_back);
    struct receiver receiver = {&surface,
                                shading_footprint(sighting->width, &surface, sighting->direction),
                                &surface.position, 1, .importance = sighting->weight};

    struct change change = change_at(reader, &receiver);
    judge->gain = change.gain;
    vec3 *gain = &judge->verdict->gains[sighting->square];
    *gain = vec3_add_scaled(*gain, vec3_add(change.gain, change.thrown_gain),
                            sighting->gathered /
                                (judge->sightings->radiances[sighting->square] + 1e-30f));
    float need = float_max(change_fresh_lamps(&change, sighting->from_lamps),
                           float_ramp(vec3_largest(vec3_abs(*gain)), PLATE_FACTOR_RAMP));
    need = float_max(need, gloss_need(judge, sighting, &change));
    if (surface.bsdf->translucent > 0) {
        surface = surface_other_side(surface);
        struct change behind = change_at(reader, &receiver);
        need = float_max(
            float_max(need, change_fresh_lamps(&behind, INFINITY)),
            float_ramp(fabsf(vec3_mean(behind.gain) - vec3_mean(change.gain)), PLATE_SIDES_RAMP));
    }
    add_need(judge, sighting, need, need > change.fresh_share);
}

/* A zone's own samples are a quarter as many as the tile's, and so twice as noisy. */
static void conclude(const struct judge *judge) {
    vec3 mean = vec3_all(0);
    float radiances[ZONE_COUNT] = {0};
    for (uint32_t zone = 0; zone < ZONE_COUNT; zone++)
        mean = vec3_add_scaled(mean, judge->gloss_errors[zone], 1.0f / ZONE_COUNT);
    for (uint32_t square = 0; square < SQUARE_COUNT; square++)
        radiances[zone_of(square)] +=
            judge->sightings->radiances[square] * ZONE_COUNT / SQUARE_COUNT;
    for (uint32_t zone = 0; zone < ZONE_COUNT; zone++) {
        float error = float_max(float_max(vec3_largest(vec3_abs(mean)),
                                          vec3_largest(vec3_abs(judge->gloss_errors[zone])) / 2),
                                judge->gloss_risks[zone]),
              levels = error * levels_per_radiance(&judge->job->reader->lighting->scene->viewing,
                                                   radiances[zone]);
        raise_need(judge, zone,
                   float_ramp(levels / judge->job->settings->gloss.noise_levels, PLATE_GLOSS_RAMP));
        raise_need(judge, zone, float_ramp(judge->doubts[zone], PLATE_DOUBT_RAMP));
    }
}

void verdict_find(struct verdict *verdict, const struct sightings *sightings,
                  const struct sighting_job *job, float mover_radiance) {
    *verdict = (struct verdict){0};
    struct judge judge = {
        .mover_radiance = mover_radiance, .job = job, .sightings = sightings, .verdict = verdict};
    packet_clear(&judge.packet);
    packet_set_unseen(&judge.packet, HIDDEN_FROM_REFLECTION);
    for (const struct sighting *sighting = sightings->items;
         sighting < sightings->items + sightings->count; sighting++) {
        if (sighting->is_gloss) {
            queue_gloss(&judge, sighting);
            continue;
        }
        raise_need(&judge, zone_of(sighting->square),
                   float_ramp(mover_share(&judge, sighting), PLATE_CURVED_RAMP) *
                       float_min(sighting->weight / FULL_SIGHTING_WEIGHT, 1));
        if (sighting->is_lit)
            judge_light(&judge, sighting);
    }
    judge_gloss(&judge);
    conclude(&judge);
}

float verdict_mover_radiance(const struct lighting *lighting) {
    const struct patch_set *patches = lighting->patches;
    double flux = 0, area = 1e-30;
    for (uint32_t index = 0; index < patches->count; index++) {
        const struct patch *patch = &patches->patches[index];
        if (!lighting->scene->instances[patch->instance_index].is_moving)
            continue;
        flux +=
            patch->area *
            vec3_largest(color4_to_vec3(lighting->solution.sent[target_with_lamp(patches, index)] +
                                        lighting->sources.terms[index].virtual_light));
        area += patch->area;
    }
    return (float)(2 * flux / area);
}
