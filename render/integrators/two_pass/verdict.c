#include "render/integrators/two_pass/verdict.h"

#include "radiosity/elements/change.h"
#include "radiosity/elements/shading.h"

struct judge {
    /* The samples of gloss that wait for a packet. */
    struct packet packet;
    const struct sighting *waiting[PACKET_SIZE];
    float waiting_gains[PACKET_SIZE];
    int waiting_count;
    float gain;                     /* of gathered light, at the last sighting that is no gloss */
    float gloss_errors[ZONE_COUNT]; /* in levels of 255 */
    float doubts[ZONE_COUNT];       /* in squares */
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
    if (is_sure && !sighting->is_bent)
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

/* No one sample counts for more than the square's own light, or a spark would decide. */
static void judge_gloss(struct judge *judge) {
    const struct lighting *now = judge->job->reader->lighting;
    struct packet moved = judge->packet;
    rays_intersect_moving(now->scene, &moved);
    for (int lane = 0; lane < judge->waiting_count; lane++) {
        const struct sighting *sighting = judge->waiting[lane];
        float error = sighting_patch_radiance(now, &moved, lane) -
                      (1 + judge->waiting_gains[lane]) *
                          sighting_patch_radiance(now->still, &judge->packet, lane),
              radiance = judge->sightings->radiances[sighting->square];
        judge->gloss_errors[zone_of(sighting->square)] +=
            float_clamp(sighting->weight * error, -radiance, radiance) *
            levels_per_radiance(&now->scene->viewing, radiance) * ZONE_COUNT / SQUARE_COUNT;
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

static bool may_show_mover(const struct judge *judge, const struct sighting *sighting) {
    const struct lens *lens = judge->job->lens;
    float angle = eye_middle_cone(lens->views).angle_radians,
          start_width = sighting->width -
                        (sighting->instance_index == NO_INSTANCE ? 0 : angle * sighting->distance);
    struct cone cone = {sighting->origin, sighting->direction, sighting->distance,
                        SIGHTING_MARGIN_PIXELS * float_max(start_width, 0),
                        SIGHTING_MARGIN_PIXELS * angle};
    return mover_bounds_cover_in(&judge->job->reader->lighting->movers, &cone) > 0;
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
    judge->gain = vec3_mean(change.gain);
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
        need = float_max(float_max(need, change_fresh_lamps(&behind, INFINITY)),
                         float_ramp(fabsf(vec3_mean(behind.gain) - judge->gain), PLATE_SIDES_RAMP));
    }
    add_need(judge, sighting, need, need > change.fresh_share);
}

void verdict_find(struct verdict *verdict, const struct sightings *sightings,
                  const struct sighting_job *job) {
    *verdict = (struct verdict){0};
    struct judge judge = {.job = job, .sightings = sightings, .verdict = verdict};
    packet_clear(&judge.packet);
    packet_set_unseen(&judge.packet, HIDDEN_FROM_REFLECTION);
    for (const struct sighting *sighting = sightings->items;
         sighting < sightings->items + sightings->count; sighting++) {
        if (sighting->is_gloss) {
            queue_gloss(&judge, sighting);
            continue;
        }
        if (may_show_mover(&judge, sighting))
            add_need(&judge, sighting, 1, true);
        if (sighting->is_lit)
            judge_light(&judge, sighting);
    }
    judge_gloss(&judge);
    for (uint32_t zone = 0; zone < ZONE_COUNT; zone++)
        raise_need(&judge, zone, float_ramp(judge.doubts[zone], PLATE_DOUBT_RAMP));
    float mean = 0;
    for (uint32_t zone = 0; zone < ZONE_COUNT; zone++)
        mean += judge.gloss_errors[zone] / ZONE_COUNT;
    /* A zone's own samples are a quarter as many, and so twice as noisy. */
    for (uint32_t zone = 0; zone < ZONE_COUNT; zone++)
        raise_need(&judge, zone,
                   float_ramp(float_max(fabsf(mean), fabsf(judge.gloss_errors[zone]) / 2) /
                                  job->settings->gloss.noise_levels,
                              PLATE_GLOSS_RAMP));
}
