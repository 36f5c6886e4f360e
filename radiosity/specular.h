/* Where light goes on from a mirror, glass or see-through surface. Both passes use this. */
#ifndef RADIOSITY_SPECULAR_H
#define RADIOSITY_SPECULAR_H
#include "geometry/base/sampling.h"
#include "geometry/scene/rays.h"

enum branch_kind { BRANCH_THROUGH, BRANCH_REFLECTED, BRANCH_REFRACTED, BRANCH_COUNT };

struct branch {
    vec3 direction;
    vec3 weight; /* black if no light takes this way */
};

/* The three ways on for a ray that travels along `direction`. `point` picks the microfacet. */
void specular_branches(const struct surface *surface, vec3 direction, struct square_point point,
                       struct branch branches[BRANCH_COUNT]);
/* Picks one way in proportion to its weight, by `choice` in [0, 1), and gives it the weight of
 * all three. BRANCH_COUNT if all are black. */
enum branch_kind specular_choose(struct branch branches[BRANCH_COUNT], float choice);
/* Smith's G1 for GGX: the share of facets seen from a direction with this cosine. */
float specular_masking(float roughness, float cosine);
/* The share that a smooth boundary reflects. `index_ratio` is that of the far side to the near. */
float specular_fresnel(float cosine, float index_ratio);

static inline vec3 specular_reflect(vec3 direction, vec3 normal) {
    return vec3_add_scaled(direction, normal, -2 * vec3_dot(direction, normal));
}
#endif
