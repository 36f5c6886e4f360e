/* Simplification of a mesh that deforms. What is flat at rest may bend later, so a simpler mesh is
 * tried in the object's poses, and the triangles are put back wherever it strays. */
#ifndef GEOMETRY_DETAIL_DEFORMING_H
#define GEOMETRY_DETAIL_DEFORMING_H
#include "geometry/scene/shot.h"

/* For an object that keeps its own mesh. The result has all of that mesh's vertices, so the shot
 * can pose it, and errs by about `error` in the mesh's units. On failure fills err and returns
 * NULL. */
struct mesh *deforming_simplify(const struct shot *shot, uint32_t object_index, float error,
                                struct error *err);
#endif
