/* Where placed meshes meet. */
#ifndef GEOMETRY_CHECK_OVERLAP_H
#define GEOMETRY_CHECK_OVERLAP_H
#include "geometry/base/interval.h"
#include "geometry/check/box_tree.h"
#include "geometry/scene/pose.h"

struct solid {
    const struct box_tree *tree;
    struct transform to_world; /* from the mesh's positions */
    struct interval bounds[3]; /* in the world; empty if it is absent */
};

struct solid solid_place(const struct box_tree *tree, const struct object_pose *pose);
bool solid_is_present(const struct solid *solid);
/* The diagonal of its bounds. */
double solid_size(const struct solid *solid);
/* The middle of its mesh's box, in the world. */
void solid_center(const struct solid *solid, double center[3]);

bool overlap_of_bounds(const struct interval first[3], const struct interval second[3]);
/* Whether the surfaces cross. Those that only touch, as a box on a floor does, do not. */
bool overlap_of_surfaces(const struct solid *small, const struct solid *large);
/* For surfaces that do not cross: whether the large one is closed about the small one. */
bool overlap_encloses(const struct solid *small, const struct solid *large);
/* How many of its triangles the segment passes through. */
uint32_t overlap_count_crossings(const struct solid *solid, const double from[3],
                                 const double to[3]);
#endif
