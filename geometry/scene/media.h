/* Bodies of glass that hold or touch other things: ice in water, wine in a glass, a lamp in a pool.
 *
 * Rays keep no stack of media. Instead a face asks what lies on either side of it, so the answer is
 * the same wherever a path began. Where bodies overlap, the smaller one fills the space that they
 * share (after Schmidt and Budge 2002).
 *
 * Rays carry radiance over n^2, which no boundary changes. So a source inside a body is dimmed by
 * n^2, and the picture of a camera inside one is brightened by as much. */
#ifndef GEOMETRY_SCENE_MEDIA_H
#define GEOMETRY_SCENE_MEDIA_H
#include "geometry/scene/surface.h"

/* For the scene as it now stands, with its tracer up to date. `changes` are flags of enum
 * object_change. False if memory runs out. */
bool media_update(struct scene *scene, unsigned changes);
void media_destroy(struct media *media); /* accepts NULL */
/* The index of refraction at a point: 1, unless a closed body holds it. */
float media_index_at(const struct scene *scene, vec3 point);
/* For a face of a body that has neighbours. `own` is the surface's copy of its BSDF, which gets the
 * relative index and the two absorptions. The surface's offset may grow, to clear a face that it
 * touches. */
void media_resolve_face(const struct scene *scene, struct surface *surface, struct bsdf *own);
#endif
