#include "render/integrators/path/vertex.h"

#include <float.h>

/* From this depth on some walks always end, so that even a room that absorbs nothing is finished.
 */
enum { DEEP_DEPTH = 64 };
#define DEEP_SURVIVAL 0.98f

bool lobes_have_spread(const struct lobes *lobes, enum lobe first) {
    for (enum lobe lobe = first; lobe < LOBE_COUNT; lobe++)
        if (lobe_is_spread(lobes, lobe))
            return true;
    return false;
}

/* Left out of its density, a faint coat would leave its highlights to the few paths that take it.
 * Any estimate is unbiased, if both strategies use it. */
float lobe_chance(const struct lobes *lobes, enum lobe lobe) {
    float total = 0;
    for (enum lobe other = 0; other < LOBE_COUNT; other++)
        total += vec3_mean(lobes->albedos[other]);
    return vec3_mean(lobes->albedos[lobe]) / float_max(total, FLT_MIN);
}

/* One over the density at the peak. A facet turns a refraction less than half as far as a
 * reflection. */
float lobe_breadth(const struct lobes *lobes, enum lobe lobe) {
    float width = lobes_roughness(lobes, lobe) * (lobe == LOBE_REFRACTION ? 1.0f : 2.0f);
    return PI_F * float_min(width * width, 1);
}

struct sampler sampler_start(uint32_t index, uint64_t count, uint32_t seed) {
    return (struct sampler){index, seed, count > 1 ? 64 - __builtin_clzll(count - 1) : 0};
}

/* Each pair of dimensions takes Sobol's points in an order of its own, so that pairs are stratified
 * over the walks, yet independent (Kollig and Keller 2002). Each step of the shuffle can be undone,
 * so it is a permutation. */
struct square_point sampler_draw(struct sampler *sampler) {
    uint32_t order = hash_combine(sampler->seed, 1), index = sampler->index;
    uint32_t mask = (uint32_t)(((uint64_t)1 << sampler->bits) - 1);
    for (int round = 0; round < 3; round++) {
        index = (index * (order >> 15 | 1) + order) & mask;
        index ^= index >> (sampler->bits / 2 + 1);
        order = hash_combine(order, 2);
    }
    sampler->seed = hash_combine(sampler->seed, 3);
    return sample_sobol(index, sampler->seed);
}

static void prepare(struct vertex *vertex, const struct scene *scene, vec3 direction) {
    surface_texture(scene, &vertex->surface, direction, 0, &vertex->textured);
    surface_lobes(&vertex->surface, vertex->surface.bsdf, direction, &vertex->lobes);
}

void vertex_face(struct vertex *vertex, const struct scene *scene, const struct surface *surface,
                 vec3 direction) {
    vertex->surface =
        vec3_dot(direction, surface->normal) > 0 ? surface_other_side(*surface) : *surface;
    prepare(vertex, scene, direction);
}

void vertex_arrive(struct vertex *vertex, const struct scene *scene, const struct packet *packet,
                   int lane, struct walker *walker) {
    vertex->surface = rays_surface(scene, packet, lane);
    prepare(vertex, scene, packet_direction(packet, lane));
    walker->medium = surface_medium_before(&vertex->surface, walker->medium);
    walker->weight =
        vec3_multiply(walker->weight, medium_transmittance(walker->medium, packet->distance[lane]));
}

/* A shadow ray that leaves a pane is dimmed where it does so. */
vec3 vertex_transmittance(const struct vertex *vertex, const struct walker *walker, vec3 direction,
                          float distance) {
    return distance < RAY_FOREVER && !vertex->surface.bsdf->is_pane
               ? medium_transmittance(
                     surface_medium_after(&vertex->surface, walker->medium, direction), distance)
               : vec3_all(1);
}

struct scattering vertex_scatter(const struct vertex *vertex, unsigned set,
                                 struct square_point point, float choice) {
    const struct lobes *lobes = &vertex->lobes;
    struct lobe_sample sample = {0};
    enum lobe lobe = lobes_pick(lobes, set, point, choice, &sample);
    struct scattering way = {sample.direction, sample.weight, lobe, 0};
    if (lobe != LOBE_COUNT && lobe_is_spread(lobes, lobe))
        way.density = float_max(lobes_evaluate(lobes, lobe, sample.direction).density *
                                    lobe_chance(lobes, lobe),
                                1e-12f);
    return way;
}

/* By the root, as a dim path may be all that lights a dim room. */
bool walker_survives(struct walker *walker, uint32_t first_depth, float choice) {
    float strength = vec3_largest(walker->weight);
    float survival =
        ++walker->depth < first_depth
            ? 1
            : float_min(sqrtf(strength), walker->depth < DEEP_DEPTH ? 1 : DEEP_SURVIVAL);
    if (!(strength > 0 && choice < survival))
        return false;
    walker->weight = vec3_scale(walker->weight, 1 / survival);
    return true;
}

void vertex_leave(const struct vertex *vertex, vec3 direction, struct walker *walker,
                  struct packet *packet, int lane) {
    walker->medium = surface_medium_after(&vertex->surface, walker->medium, direction);
    packet_set_ray(packet, lane, surface_ray_origin(&vertex->surface, direction), direction,
                   RAY_FOREVER);
}
