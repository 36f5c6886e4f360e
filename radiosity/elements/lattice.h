/* Where a point of a surface lies in the lattices of its elements.
 *
 * Those of still instances are fixed in the scene, and those of a rigid mover turn with it. Those
 * of a deformed instance are fixed in its rest pose, at the instance's largest scale. So an element
 * keeps its place on the skin, and its light does not swim. */
#ifndef RADIOSITY_ELEMENTS_LATTICE_H
#define RADIOSITY_ELEMENTS_LATTICE_H
#include "radiosity/elements/element.h"

/* In the space of the lattice. The normals are unit, on the side of the surface's own. */
struct lattice_point {
    vec3 position, normal;
    vec3 facing;   /* the normal that chooses among the six lattices */
    float stretch; /* the length in the scene of one unit of the lattice, hereabouts */
};

/* The surface is on an instance of that space. */
struct lattice_point lattice_locate(const struct scene *scene, const struct patch_set *patches,
                                    uint32_t space, const struct surface *surface);

static inline bool lattice_is_deformed(const struct scene *scene, uint32_t space) {
    return space && scene->instances[space - 1].rest;
}
#endif
