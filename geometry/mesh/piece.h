/* Some of the triangles of a mesh, as a mesh of their own. */
#ifndef GEOMETRY_MESH_PIECE_H
#define GEOMETRY_MESH_PIECE_H
#include "geometry/mesh/mesh.h"

/* Those of the materials that are kept, of which there must be one. It borrows the textures. It has
 * the bounds of the whole, so that projected maps stay in place, unless `is_fitted`. NULL if memory
 * runs out. */
struct mesh *mesh_piece(const struct mesh *whole, const bool *is_kept, bool is_fitted);
#endif
