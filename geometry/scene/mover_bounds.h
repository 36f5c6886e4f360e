/* Bounds of all that moves, as it is now posed: a sphere and a box for each instance, and within
 * those a few spheres that fit it more closely. They tell at little cost where a mover cannot
 * matter. */
#ifndef GEOMETRY_SCENE_MOVER_BOUNDS_H
#define GEOMETRY_SCENE_MOVER_BOUNDS_H
#include "geometry/scene/scene.h"

enum {
    MOVER_GRID_SIDE = 8,
    MOVER_MOST_SPHERES = MOVER_GRID_SIDE * MOVER_GRID_SIDE * MOVER_GRID_SIDE
};

struct sphere {
    vec3 center;
    float radius;
};

/* Starts zeroed; the owner frees `items`. */
struct mover_bounds {
    struct mover_bound {
        struct sphere whole, parts[MOVER_MOST_SPHERES];
        struct affine frame; /* that turns with it */
        struct mover_box {
            vec3 lower, upper;
        } box;               /* in that */
        uint32_t part_count; /* 0 while it is absent */
        float outline;       /* its mean area as seen from afar, over pi */
    } * items;
    uint32_t count;
    bool may_focus; /* one has a sharp mirror or glass */
};

/* It starts at a sphere, and widens along a unit axis. */
struct cone {
    vec3 origin, axis;
    float length, radius, slope;
};

/* False if memory runs out. */
bool mover_bounds_update(struct mover_bounds *bounds, const struct scene *scene);
/* About the most that the form factor from any surface at a point to all movers can be. */
float mover_bounds_cover(const struct mover_bounds *bounds, vec3 position);
/* The same for those that meet the cone, from its origin. 0 if none does. */
float mover_bounds_cover_in(const struct mover_bounds *bounds, const struct cone *cone);
#endif
