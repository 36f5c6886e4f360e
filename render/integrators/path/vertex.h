/* One step of a random walk, whether it began at the eye or at a lamp. */
#ifndef RENDER_INTEGRATORS_PATH_VERTEX_H
#define RENDER_INTEGRATORS_PATH_VERTEX_H
#include "geometry/scene/rays.h"

/* The random numbers of one of 2^bits walks that are stratified together. */
struct sampler {
    uint32_t index;
    uint32_t seed; /* moves on with each pair of numbers drawn */
    int bits;
};

struct walker {
    struct sampler sampler;
    uint32_t depth;
    vec3 weight;
    vec3 medium; /* its absorption */
};

/* It points into itself, so it must not be copied. */
struct vertex {
    struct surface surface;
    struct bsdf textured;
    struct lobes lobes;
};

struct scattering {
    vec3 direction, weight; /* black if the path ends */
    enum lobe lobe;
    float density; /* with its lobe's chance; 0 unless the lobe is spread */
};

/* The set by which a photon goes on. */
static inline unsigned photon_lobes(const struct lobes *lobes) {
    return lobes_have(lobes, LOBE_TRANSLUCENCY) ? ALL_LOBES : (1u << LOBE_SHEEN) - 1;
}

/* Those from sheen on are about as wide as a hemisphere. */

static inline bool lobe_is_diffuse(enum lobe lobe) {
    return lobe >= LOBE_SHEEN;
}

/* Only such a lobe can be evaluated toward a given direction. */
static inline bool lobe_is_spread(const struct lobes *lobes, enum lobe lobe) {
    return lobes_have(lobes, lobe) && lobes_roughness(lobes, lobe) > 0;
}

bool lobes_have_spread(const struct lobes *lobes, enum lobe first);
/* About how often a path goes on by the lobe. */
float lobe_chance(const struct lobes *lobes, enum lobe lobe);
/* About the solid angle that it fills. This depends on no direction. */
float lobe_breadth(const struct lobes *lobes, enum lobe lobe);

struct sampler sampler_start(uint32_t index, uint64_t count, uint32_t seed);
struct square_point sampler_draw(struct sampler *sampler);

/* Turns the surface, from either side, toward a ray along `direction`. No map may be applied yet.
 */
void vertex_face(struct vertex *vertex, const struct scene *scene, const struct surface *surface,
                 vec3 direction);
/* Takes the lane's hit, and dims the walker by the medium on the way there. */
void vertex_arrive(struct vertex *vertex, const struct scene *scene, const struct packet *packet,
                   int lane, struct walker *walker);
/* What the medium beside the vertex leaves of a shadow ray that stays in it. */
vec3 vertex_transmittance(const struct vertex *vertex, const struct walker *walker, vec3 direction,
                          float distance);
/* `choice`, in [0, 1), picks a lobe of the set. */
struct scattering vertex_scatter(const struct vertex *vertex, unsigned set,
                                 struct square_point point, float choice);
/* Russian roulette by `choice` in [0, 1), from `first_depth` on. False if the walk ends. */
bool walker_survives(struct walker *walker, uint32_t first_depth, float choice);
/* Aims the lane on. */
void vertex_leave(const struct vertex *vertex, vec3 direction, struct walker *walker,
                  struct packet *packet, int lane);
#endif
