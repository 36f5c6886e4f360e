/* Where a point of a surface lies in the lattices of its elements.
 *
 * Those of still instances are fixed in the scene, and those of a rigid mover turn with it. Those
 * of a deformed instance are fixed in its rest pose, at the instance's largest scale. So an element
 * keeps its place on the skin, and its light does not swim. What is hidden at rest is served by
 * lattices like those of a rigid mover. */
#ifndef RADIOSITY_ELEMENTS_LATTICE_H
#define RADIOSITY_ELEMENTS_LATTICE_H
#include "radiosity/elements/element.h"

/* In the space of the lattice. The normals are unit, on the side of the surface's own. */
struct lattice_point {
    vec3 position, normal;
    vec3 facing;   /* the normal that chooses among the six lattices */
    float stretch; /* the length in the scene of one unit of the lattice, hereabouts */
};

/* A name with only `space` and `is_at_rest`, for the lattices that serve the instance first. */
static inline struct element_name lattice_of(const struct scene *scene, uint32_t instance_index) {
    return (struct element_name){.space = element_space(scene, instance_index),
                                 .is_at_rest = scene->instances[instance_index].rest};
}

/* In the lattices of that name, on one of whose instances the surface must be. */
struct lattice_point lattice_locate(const struct scene *scene, const struct patch_set *patches,
                                    const struct element_name *name, const struct surface *surface);
#endif
