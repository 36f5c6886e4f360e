/* Where photons are sent. They take turns at the slots: most slots aim at a sphere in which light
 * matters to the picture, and the rest go wherever the lamp shines. The density is that of the
 * mixture, so poor spheres cost noise and no bias. */
#ifndef RENDER_INTEGRATORS_PATH_AIM_H
#define RENDER_INTEGRATORS_PATH_AIM_H
#include "geometry/base/sampling.h"
#include "geometry/scene/scene.h"

enum { AIM_SLOT_COUNT = 32, AIM_MOST_SPHERES = 24 };

struct sphere {
    vec3 center;
    float radius;
};

/* Starts zeroed. */
struct aim {
    float centers[3][AIM_MOST_SPHERES], radii[AIM_MOST_SPHERES];
    int sphere_count;
    struct sphere bounds; /* of the scene */
};

void aim_add(struct aim *aim, struct sphere sphere);
/* The bounds, for a slot that has no sphere of its own. */
struct sphere aim_sphere(const struct aim *aim, int slot);
void aim_enclose(struct aim *aim, const struct scene *scene);

/* From a point of a lamp, whose beam may be NULL. The density is per steradian. */
vec3 aim_direction(const struct aim *aim, int slot, vec3 origin, const struct posed_beam *beam,
                   struct square_point point);
float aim_direction_density(const struct aim *aim, vec3 origin, const struct posed_beam *beam,
                            vec3 direction);
/* For light from infinity, a start outside the scene. The density is per unit of area across the
 * light, and the same for every point of the ray. */
vec3 aim_origin(const struct aim *aim, int slot, vec3 direction, struct square_point point);
float aim_origin_density(const struct aim *aim, vec3 origin, vec3 direction);

/* Uniform over the cone with this versine of its half angle: 2 for every direction. */
vec3 direction_in_cone(vec3 axis, float versine, struct square_point point);
#endif
