/* Where light goes on from a mirror, glass or see-through surface. Both passes use this. */
#ifndef RADIOSITY_TRANSPORT_SPECULAR_H
#define RADIOSITY_TRANSPORT_SPECULAR_H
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
/* Shadow rays follow light through see-through surfaces and off one flat mirror. A path that starts
 * where they do must not count a lamp again until it has gone some other way. */
enum lamp_path { PATH_STRAIGHT, PATH_MIRRORED, PATH_SEES_LAMPS };

enum lamp_path specular_extend_path(const struct scene *scene, enum lamp_path path,
                                    const struct surface *surface, enum branch_kind kind);
/* Smith's G1 for GGX: the share of facets seen from a direction with this cosine. */
float specular_masking(float roughness, float cosine);
#endif
