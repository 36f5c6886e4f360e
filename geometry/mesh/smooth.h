/* Normals averaged across the gentle edges of a mesh. */
#ifndef GEOMETRY_MESH_SMOOTH_H
#define GEOMETRY_MESH_SMOOTH_H
#include "geometry/base/error.h"
#include "geometry/mesh/mesh.h"

/* A copy in which each corner's normal is the mean of those faces at its position that turn from
 * its own by no more than the crease angle. It borrows the original's textures, so the original
 * must outlive it. On failure fills err and returns NULL. */
struct mesh *mesh_smoothed(const struct mesh *mesh, double crease_degrees, struct error *err);
/* The same normals for the mesh itself, whose vertices must not be shared across a crease. */
bool mesh_smooth_in_place(struct mesh *mesh, double crease_degrees, struct error *err);
#endif
