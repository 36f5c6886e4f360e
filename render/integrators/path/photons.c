#include "render/integrators/path/photons.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/integrators/path/photon_grid.h"
#include "render/integrators/path/vertex.h"

struct photon {
    struct walker walker; /* its weight starts at 1 */
    struct emission emission;
    enum lamp_path path;
    float length;   /* from the lamp, or the last spread vertex */
    float cosine;   /* to the face there, if it was diffuse and the way since is straight; else 0 */
    bool is_spread; /* it has passed one, and `side` is set */
    struct lamp_side side;
};

struct batch {
    const struct walk_plan *plan;
    const struct photons *photons;
    struct landing_list *landings;
    bool lacks_memory;
    struct photon lanes[PACKET_SIZE];
};

/* The photon as it is `distance` further on, if it is spread there by a face at this cosine. */
static struct photon spread_at(const struct photon *photon, float distance, float cosine) {
    struct photon spread = *photon;
    if (photon->cosine > 0)
        spread.side.rivals.edge =
            edge_score(PI_F, photon->cosine * fabsf(cosine), photon->length + distance);
    if (photon->is_spread)
        return spread;
    spread.is_spread = true;
    spread.side = emission_side(&photon->emission, photon->length + distance,
                                photon->path != PATH_SEES_LAMPS);
    if (photon->emission.beam)
        spread.emission.flux = vec3_scale(
            photon->emission.flux, beam_factor(photon->emission.beam, photon->emission.direction,
                                               photon->length + distance));
    return spread;
}

static void land(struct batch *batch, const struct photon *photon, struct landing landing) {
    struct landing_list *list = batch->landings;
    landing.side = photon->side;
    landing.light = vec3_scale(vec3_multiply(photon->emission.flux, photon->walker.weight),
                               1 / (fabsf(vec3_dot(landing.direction, landing.surface.normal)) *
                                    (float)batch->photons->walk_count));
    if (!isnormal(vec3_mean(landing.light)) || (landing.side.is_direct && !landing.is_diffuse))
        return;
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = landing;
    else
        batch->lacks_memory = true;
}

/* No ray can hit a probe, so it notes those that pass through it. */
static void pass_probe(struct batch *batch, const struct packet *packet, int lane) {
    const struct surface *probe = batch->plan->probe;
    vec3 direction = packet_direction(packet, lane),
         offset = vec3_subtract(packet_origin(packet, lane), probe->position);
    float descent = -vec3_dot(direction, probe->normal),
          distance = (vec3_dot(offset, probe->normal) - probe->offset) / descent;
    if (descent > 0 && distance > 0 && distance < packet->distance[lane] &&
        vec3_length(vec3_add_scaled(offset, direction, distance)) < batch->photons->radius) {
        struct photon photon = spread_at(&batch->lanes[lane], distance, descent);
        photon.walker.weight = vec3_multiply(photon.walker.weight,
                                             medium_transmittance(photon.walker.medium, distance));
        land(batch, &photon, (struct landing){.surface = *probe, .direction = direction});
    }
}

/* The BSDF is not reciprocal, and a smooth normal makes it less so. A photon takes the weight that
 * the eye's walk would give to the same bounce (Veach 1997, chapter 5). */
static vec3 adjoint_weight(const struct scene *scene, const struct vertex *vertex,
                           const struct surface *plain, const struct scattering *way) {
    const struct lobes *lobes = &vertex->lobes;
    if (way->lobe == LOBE_THROUGH)
        return way->weight;
    float slant = fabsf(vec3_dot(way->direction, lobes->normal)) /
                  float_max(fabsf(vec3_dot(lobes->direction, lobes->normal)), 1e-6f);
    if (way->density > 0) {
        struct vertex reverse;
        vertex_face(&reverse, scene, plain, vec3_negate(way->direction));
        float forward = vec3_mean(lobes_evaluate(lobes, way->lobe, way->direction).value);
        return vec3_scale(
            lobes_evaluate(&reverse.lobes, way->lobe, vec3_negate(lobes->direction)).value,
            forward > 0 ? slant * vec3_mean(way->weight) / forward : 0);
    }
    if (way->lobe != LOBE_REFRACTION)
        return vec3_scale(way->weight, slant);
    /* The eye's walk carries radiance over n^2. */
    vec3 normal = lobes->base.normal;
    return vec3_scale(way->weight, slant * fabsf(vec3_dot(lobes->direction, normal)) /
                                       (float_max(fabsf(vec3_dot(way->direction, normal)), 1e-3f) *
                                        lobes->base.ratio * lobes->base.ratio));
}

static bool visit(void *context, struct packet *packet, int lane, int depth) {
    (void)depth;
    struct batch *batch = context;
    const struct scene *scene = batch->plan->emitters->scene;
    struct photon *photon = &batch->lanes[lane];
    if (batch->plan->probe)
        pass_probe(batch, packet, lane);
    if (packet->instance[lane] == NO_INSTANCE)
        return false;
    struct vertex vertex;
    vertex_arrive(&vertex, scene, packet, lane, &photon->walker);
    /* A landing outlives the vertex's own copy of its BSDF. */
    struct surface plain = vertex.surface.bsdf == &vertex.textured
                               ? rays_surface(scene, packet, lane)
                               : vertex.surface;
    struct photon spread =
        spread_at(photon, packet->distance[lane], vec3_dot(vertex.lobes.direction, plain.normal));
    if (lobes_have_spread(&vertex.lobes, LOBE_REFLECTION))
        land(batch, &spread,
             (struct landing){plain, vertex.lobes.direction,
                              .is_diffuse = lobes_have_spread(&vertex.lobes, LOBE_SHEEN)});
    if (plain.bsdf->is_matte && plain.bsdf->translucent == 0)
        return false;
    photon->length += packet->distance[lane];
    struct square_point point = sampler_draw(&spread.walker.sampler),
                        choices = sampler_draw(&spread.walker.sampler);
    photon->walker = spread.walker;
    struct scattering way = vertex_scatter(&vertex, photon_lobes(&vertex.lobes), point, choices.u);
    if (way.lobe == LOBE_COUNT)
        return false;
    if (way.density > 0) {
        *photon = spread;
        photon->side = lamp_side_extend(spread.side, lobe_breadth(&vertex.lobes, way.lobe));
        photon->length = 0;
        photon->cosine =
            lobe_is_diffuse(way.lobe) ? fabsf(vec3_dot(way.direction, plain.normal)) : 0;
    } else if (way.lobe != LOBE_THROUGH) {
        photon->path = lamp_path_extend(scene, photon->path, &vertex.surface, way.lobe);
        photon->cosine = 0;
    }
    photon->walker.weight =
        vec3_multiply(photon->walker.weight, adjoint_weight(scene, &vertex, &plain, &way));
    if (!walker_survives(&photon->walker, 1, choices.v))
        return false;
    vertex_leave(&vertex, way.direction, &photon->walker, packet, lane);
    return true;
}

/* The photons of one slot take Sobol's points in order, so they are stratified however many there
 * are. Their other numbers are stratified within the batch. */
static uint64_t trace_packet(struct batch *batch, uint64_t first) {
    const struct emitters *emitters = batch->plan->emitters;
    struct packet packet;
    struct emitter_sample spots[PACKET_SIZE];
    packet_clear(&packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        uint64_t index = first + (uint64_t)lane;
        uint32_t slot = index % AIM_SLOT_COUNT, seed = ~batch->plan->seed;
        struct photon *photon = &batch->lanes[lane];
        struct sampler sampler =
            sampler_start(index % PHOTON_BATCH_SIZE, PHOTON_BATCH_SIZE,
                          hash_combine(seed + 1, (uint32_t)(index / PHOTON_BATCH_SIZE)));
        struct square_point aimed =
            sample_sobol((uint32_t)(index / AIM_SLOT_COUNT), hash_combine(seed, slot));
        struct square_point point = sampler_draw(&sampler);
        struct emission emission =
            emitters_emit(emitters, (int)slot, aimed, point, sampler_draw(&sampler));
        *photon =
            (struct photon){{sampler, .weight = vec3_all(1)}, emission, .path = PATH_STRAIGHT};
        spots[lane] = (struct emitter_sample){.spot = emission.origin, .axis = emission.axis};
        if (vec3_largest(emission.flux) > 0)
            packet_set_ray(&packet, lane, emission.origin, emission.direction, RAY_FOREVER);
    }
    unsigned lanes = packet_active_lanes(&packet);
    vec3 factors[PACKET_SIZE];
    emitters_read_maps(emitters, spots, lanes, factors);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (lanes >> lane & 1)
            batch->lanes[lane].emission.flux =
                vec3_multiply(batch->lanes[lane].emission.flux, factors[lane]);
    packet_set_unseen(&packet, HIDDEN_FROM_SHADOW);
    rays_intersect(emitters->scene, &packet);
    return (uint64_t)__builtin_popcount(lanes) +
           rays_follow(emitters->scene, &packet, visit, batch);
}

bool photons_trace(struct photons *photons, const struct walk_plan *plan, uint32_t walk_count) {
    size_t count = walk_count / PHOTON_BATCH_SIZE;
    if (!ARRAY_RESERVE(photons->batches, photons->batch_capacity, count))
        return false;
    while (photons->batch_count < count)
        photons->batches[photons->batch_count++] = (struct landing_list){0};
    photons->walk_count = walk_count;
    uint64_t ray_count = 0;
    bool lacks_memory = false;
#pragma omp parallel for schedule(dynamic) reduction(+ : ray_count) reduction(|| : lacks_memory)
    for (size_t index = 0; index < count; index++) {
        struct batch batch = {plan, photons, .landings = &photons->batches[index]};
        batch.landings->count = 0;
        for (size_t first = 0; first < PHOTON_BATCH_SIZE; first += PACKET_SIZE)
            ray_count +=
                trace_packet(&batch, photons->total_count + index * PHOTON_BATCH_SIZE + first);
        lacks_memory = lacks_memory || batch.lacks_memory;
    }
    photons->total_count += walk_count;
    photons->ray_count += ray_count;
    return !lacks_memory && photon_grid_build(photons);
}

void photons_clear(struct photons *photons) {
    for (size_t index = 0; index < photons->batch_count; index++)
        free(photons->batches[index].items);
    free(photons->batches);
    free((void *)photons->sorted);
    free(photons->cell_starts);
}
