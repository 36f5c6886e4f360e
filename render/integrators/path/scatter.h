/* A surface as the path tracer sees it: one way on, drawn by chance, and the same lobes evaluated
 * toward a lamp. Densities are per steradian. */
#ifndef RENDER_INTEGRATORS_PATH_SCATTER_H
#define RENDER_INTEGRATORS_PATH_SCATTER_H
#include "radiosity/transport/specular.h"

struct scattering {
    vec3 direction;
    vec3 weight;           /* black if the path ends */
    enum branch_kind kind; /* BRANCH_COUNT for diffuse light */
    float density;         /* within its lobe; 0 for a lobe that scatter_toward leaves out */
};

/* For a ray that travels along `incoming`. `choice`, in [0, 1), picks the lobe. */
struct scattering scatter_sample(const struct surface *surface, vec3 incoming,
                                 struct square_point point, float choice);
/* Whether scatter_toward can be anything but black. */
bool scatter_is_spread(const struct surface *surface);
/* The BSDF times the cosine, of the diffuse lobes and the rough reflection. Each is weighted for a
 * direction that was drawn with `lamp_density`, which is INFINITY if no path could find the lamp.
 */
vec3 scatter_toward(const struct surface *surface, vec3 incoming, vec3 direction,
                    float lamp_density);

/* The share of a sample that counts, when another strategy could have drawn it too: the power
 * heuristic (Veach and Guibas 1995). */
static inline float sample_share(float density, float other_density) {
    float ratio = other_density / float_max(density, 1e-30f);
    return 1 / (1 + ratio * ratio);
}
#endif
