#include "render/integrators/path/pilot.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/integrators/path/portals.h"
#include "render/integrators/path/survey.h"
#include "render/integrators/path/vertex.h"

/* One pilot goes for so many of the picture's paths, within these bounds. */
enum { PATHS_PER_PILOT = 12, FEWEST_PILOTS = 256, MOST_PILOTS = 1 << 17 };
/* Enough for a caustic that is itself seen through glass. */
enum { STOPS_PER_PILOT = 6 };
/* A probe stands for a pixel that is seen at this angle, from as far as its surroundings are. */
#define PROBE_RADIANS 0.25f

struct flight {
    struct walker walker;
    float length, gap_radians; /* since the last spread surface */
    bool is_spread;
    vec3 start;          /* on that surface */
    bool is_straight;    /* since then */
    float screen_radius; /* as for its escape */
    uint32_t stop_count;
    vec3 origins[STOPS_PER_PILOT], normals[STOPS_PER_PILOT];
};

/* One packet of pilots. */
struct squadron {
    const struct walk_plan *plan;
    uint32_t pilot_count;
    struct pixel_cone cone;
    struct stop *stops; /* STOPS_PER_PILOT for each pilot */
    float *pixel_widths;
    struct escape *escapes;
    struct flight flights[PACKET_SIZE];
};

static float gap_over_hemisphere(uint32_t pilot_count) {
    return 2 * sqrtf(PI_F / (float)pilot_count);
}

static void note_stop(struct squadron *squadron, int lane, const struct vertex *vertex) {
    struct flight *flight = &squadron->flights[lane];
    struct stop *stop = &squadron->stops[lane * STOPS_PER_PILOT + (int)flight->stop_count];
    stop->place = (struct sphere){vertex->surface.position, flight->length * flight->gap_radians};
    for (enum lobe lobe = LOBE_REFLECTION; lobe < LOBE_COUNT; lobe++) {
        float worth = vec3_mean(vec3_multiply(flight->walker.weight, vertex->lobes.albedos[lobe]));
        if (worth > 0 && !lobe_is_diffuse(lobe))
            stop->worth[ROLE_CAUSTIC] += worth * (1 - lobe_breadth(&vertex->lobes, lobe) / PI_F);
        else if (flight->is_spread)
            stop->worth[ROLE_BOUNCE] += worth;
    }
    stop->worth[ROLE_SEEN] =
        !flight->is_spread && lobes_have_spread(&vertex->lobes, LOBE_REFLECTION);
    flight->origins[flight->stop_count] = vertex->surface.position;
    flight->normals[flight->stop_count++] =
        vec3_scale(vertex->surface.normal, vertex->surface.offset);
}

static bool fly_on(struct squadron *squadron, const struct vertex *vertex, struct packet *packet,
                   int lane) {
    struct flight *flight = &squadron->flights[lane];
    struct square_point point = sampler_draw(&flight->walker.sampler);
    struct scattering way =
        vertex_scatter(vertex, ALL_LOBES, point, sampler_draw(&flight->walker.sampler).u);
    if (way.lobe == LOBE_COUNT)
        return false;
    flight->walker.weight = vec3_multiply(flight->walker.weight, way.weight);
    flight->is_straight = way.density > 0 || (flight->is_straight && way.lobe == LOBE_THROUGH);
    if (way.density > 0) {
        bool passes = way.lobe == LOBE_REFRACTION || way.lobe == LOBE_TRANSLUCENCY;
        flight->screen_radius = passes ? flight->length * flight->gap_radians : 0;
        flight->start = surface_ray_origin(&vertex->surface, way.direction);
        flight->is_spread = true;
        flight->length = 0;
        flight->gap_radians = gap_over_hemisphere(squadron->pilot_count);
    }
    vertex_leave(vertex, way.direction, &flight->walker, packet, lane);
    return true;
}

static bool visit(void *context, struct packet *packet, int lane, int depth) {
    struct squadron *squadron = context;
    struct flight *flight = &squadron->flights[lane];
    if (packet->instance[lane] == NO_INSTANCE) {
        if (flight->is_straight)
            squadron->escapes[lane] =
                (struct escape){flight->start, packet_direction(packet, lane),
                                vec3_mean(flight->walker.weight), flight->screen_radius};
        return false;
    }
    struct vertex vertex;
    vertex_arrive(&vertex, squadron->plan->emitters->scene, packet, lane, &flight->walker);
    flight->length += packet->distance[lane];
    if (squadron->pixel_widths[lane] == 0 &&
        (squadron->plan->probe || lobes_have_spread(&vertex.lobes, LOBE_REFLECTION)))
        squadron->pixel_widths[lane] = flight->length * squadron->cone.angle_radians;
    note_stop(squadron, lane, &vertex);
    return depth + 1 < STOPS_PER_PILOT && fly_on(squadron, &vertex, packet, lane);
}

/* Adds the irradiance from one group of lamps at each lane's stop of this index. */
static uint64_t light_stops(struct squadron *squadron, uint32_t index, enum emitter_group group,
                            float irradiances[PACKET_SIZE]) {
    const struct emitters *emitters = squadron->plan->emitters;
    struct packet shadows;
    float lights[PACKET_SIZE], passed[PACKET_SIZE];
    packet_clear(&shadows);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        struct flight *flight = &squadron->flights[lane];
        if (index >= flight->stop_count)
            continue;
        struct square_point point = sampler_draw(&flight->walker.sampler);
        struct emitter_sample sample =
            emitters_sample(emitters, group, NULL, flight->origins[index], point,
                            sampler_draw(&flight->walker.sampler).u);
        float cosine = vec3_dot(sample.direction, vec3_normalize(flight->normals[index]));
        lights[lane] = vec3_mean(sample.light) * fabsf(cosine);
        if (lights[lane] > 0)
            packet_set_ray(&shadows, lane,
                           vec3_add_scaled(flight->origins[index], flight->normals[index],
                                           copysignf(1, cosine)),
                           sample.direction, sample.distance);
    }
    unsigned lanes = packet_active_lanes(&shadows);
    if (lanes)
        rays_transmit(emitters->scene, &shadows, false, passed);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (lanes >> lane & 1)
            irradiances[lane] += lights[lane] * passed[lane];
    return (uint64_t)__builtin_popcount(lanes);
}

static void take_off(struct squadron *squadron, uint32_t index, float width, float height,
                     struct packet *packet) {
    const struct walk_plan *plan = squadron->plan;
    int lane = (int)(index % PACKET_SIZE);
    struct flight *flight = &squadron->flights[lane];
    flight->walker = (struct walker){sampler_start(index, squadron->pilot_count, ~plan->seed),
                                     .weight = vec3_all(1)};
    if (plan->probe) {
        struct vertex paper;
        vertex_face(&paper, plan->emitters->scene, plan->probe, vec3_negate(plan->probe->normal));
        fly_on(squadron, &paper, packet, lane);
        return;
    }
    flight->length = squadron->cone.lead;
    flight->gap_radians =
        2 * squadron->cone.angle_radians * sqrtf(width * height / (float)squadron->pilot_count);
    struct square_point spot = sampler_draw(&flight->walker.sampler);
    lens_aim(plan->lens,
             (struct lens_sample){.x = spot.u * width,
                                  .y = spot.v * height,
                                  .aperture = sampler_draw(&flight->walker.sampler)},
             packet, lane);
}

static uint64_t fly(struct squadron squadron, uint32_t first, float width, float height) {
    const struct emitters *emitters = squadron.plan->emitters;
    struct packet packet;
    packet_clear(&packet);
    squadron.stops += (size_t)first * STOPS_PER_PILOT;
    squadron.escapes += first;
    squadron.pixel_widths += first;
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++)
        take_off(&squadron, first + lane, width, height, &packet);
    rays_intersect(emitters->scene, &packet);
    uint64_t ray_count = PACKET_SIZE + rays_follow(emitters->scene, &packet, visit, &squadron);
    for (uint32_t index = 0; index < STOPS_PER_PILOT; index++) {
        float irradiances[PACKET_SIZE] = {0};
        for (enum emitter_group group = 0; group < EMITTER_GROUP_COUNT; group++)
            if (emitters->powers[group] > 0)
                ray_count += light_stops(&squadron, index, group, irradiances);
        for (int lane = 0; lane < PACKET_SIZE; lane++)
            for (enum role role = 0; role < ROLE_SEEN; role++)
                squadron.stops[lane * STOPS_PER_PILOT + (int)index].worth[role] *=
                    irradiances[lane];
    }
    return ray_count;
}

/* Glass that bends little brings into a narrow view the photons that were aimed at it. So some
 * spheres hold the view, each twice as wide as the last. */
static void choose_spheres(struct pilot *pilot, const struct surface *probe,
                           const struct stop *stops, size_t count) {
    struct survey seen = survey_of(stops, count, ROLE_SEEN),
                  caustic = survey_of(stops, count, ROLE_CAUSTIC),
                  bounce = survey_of(stops, count, ROLE_BOUNCE);
    pilot->caustic_share =
        caustic.total > 0 ? (float)(caustic.total / (caustic.total + bounce.total)) : 0;
    survey_add_spheres(&caustic, AIM_MOST_SPHERES / 2, &pilot->aim);
    struct sphere view = probe            ? (struct sphere){probe->position, pilot->pixel_width / 4}
                         : seen.total > 0 ? survey_sphere(&seen, 0.5, 0.5)
                                          : (struct sphere){0};
    for (int index = 0; index < AIM_MOST_SPHERES / 6 && pilot->aim.sphere_count && view.radius > 0;
         index++) {
        aim_add(&pilot->aim, view);
        view.radius *= 2;
    }
    survey_add_spheres(&bounce, AIM_MOST_SPHERES / 3, &pilot->aim);
}

static int compare_widths(const void *first, const void *second) {
    float one = *(const float *)first, other = *(const float *)second;
    return (one > other) - (one < other);
}

static float median_width(float *widths, size_t count) {
    qsort(widths, count, sizeof *widths, compare_widths);
    size_t first = 0;
    while (first + 1 < count && widths[first] == 0)
        first++;
    return widths[(first + count) / 2];
}

static void fly_all(struct pilot *pilot, const struct squadron *squadron, float width,
                    float height) {
    const struct walk_plan *plan = squadron->plan;
    uint32_t count = squadron->pilot_count;
    uint64_t ray_count = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : ray_count)
    for (uint32_t first = 0; first < count; first += PACKET_SIZE)
        ray_count += fly(*squadron, first, width, height);
    pilot->ray_count =
        ray_count + portals_find(plan->emitters->scene, squadron->escapes, count, &pilot->portals);
    pilot->pixel_width = median_width(squadron->pixel_widths, count);
    choose_spheres(pilot, plan->probe, squadron->stops,
                   stops_keep_worthy(squadron->stops, (size_t)count * STOPS_PER_PILOT));
}

bool pilot_fly(struct pilot *pilot, const struct walk_plan *plan, uint32_t width, uint32_t height) {
    uint32_t count = FEWEST_PILOTS;
    while (count < MOST_PILOTS &&
           (uint64_t)count * PATHS_PER_PILOT < (uint64_t)width * height * plan->sample_count)
        count *= 2;
    struct squadron squadron = {
        plan,
        count,
        plan->probe ? (struct pixel_cone){PROBE_RADIANS, 0}
                    : eye_pixel_cone(plan->lens->views, width / 2, height / 2),
        .stops = array_create((size_t)count * STOPS_PER_PILOT, sizeof *squadron.stops),
        .pixel_widths = array_create(count, sizeof *squadron.pixel_widths),
        .escapes = array_create(count, sizeof *squadron.escapes)};
    bool has_memory = squadron.stops && squadron.pixel_widths && squadron.escapes;
    *pilot = (struct pilot){0};
    if (has_memory)
        fly_all(pilot, &squadron, (float)width, (float)height);
    free(squadron.stops);
    free(squadron.pixel_widths);
    free(squadron.escapes);
    return has_memory;
}
