/* The light that a vertex of the eye's walk gets from photons. balance.h gives the weights. */
#ifndef RENDER_INTEGRATORS_PATH_JOINING_H
#define RENDER_INTEGRATORS_PATH_JOINING_H
#include "render/integrators/path/photons.h"
#include "render/integrators/path/vertex.h"

struct connection {
    vec3 from, to;
    vec3 radiance; /* if nothing is in the way; black for none */
};

static inline struct joint joint_of(const struct lobes *lobes, enum lobe lobe) {
    return (struct joint){lobe_breadth(lobes, lobe), lobe_is_diffuse(lobe),
                          !(photon_lobes(lobes) >> lobe & 1)};
}

/* The radiance from the density of the photons around the vertex. */
vec3 join_by_merging(const struct photons *photons, const struct vertex *vertex,
                     struct eye_side eye);
/* The radiance from one landing, picked by `choice`, which stands for them all.
 * `is_veiled` is whether fog still dims the walk. */
struct connection join_by_connecting(const struct walk_plan *plan, const struct vertex *vertex,
                                     struct eye_side eye, bool is_veiled, uint32_t choice);
#endif
