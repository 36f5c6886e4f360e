/* A ray that passes through a face starts again just beyond it, and so would miss another face in
 * the same place: the floor under a decal, or the table under a glass. So see-through faces are
 * drawn aside, by a few times the rounding of their coordinates: solid glass inward, and all else
 * outward. No picture can show so small a step, and every kind of ray then agrees on their order.
 */
#ifndef GEOMETRY_SCENE_CLEARANCE_H
#define GEOMETRY_SCENE_CLEARANCE_H
#include "geometry/scene/scene.h"

/* For a scene that shows its first frame, and has no tracer yet. Gives see-through instances moved
 * copies of their meshes, which join the list of its shot. False if memory runs out. */
bool clearance_apply(struct scene *scene);
void clearance_destroy(struct clearance *clearance); /* accepts NULL */
#endif
