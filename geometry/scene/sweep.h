/* Where the moving instances are during the timing's sweep. Light is worked out for the scene's own
 * time, and only rays that carry a time of their own see the sweep. */
#ifndef GEOMETRY_SCENE_SWEEP_H
#define GEOMETRY_SCENE_SWEEP_H
#include "geometry/scene/scene.h"

/* Fills the instances' sweeps and sets `is_swept`. Returns whether any differs from before. */
bool sweep_update(struct scene *scene);
/* The movie's time at one of the steps from 0 to SWEEP_STEP_COUNT. */
double sweep_time(const struct scene *scene, int step);
/* An instance's to_scene, and a triangle's corners, as a ray sees them at this share of the sweep.
 */
struct affine sweep_map(const struct instance *instance, float time);
void sweep_triangle_corners(const struct instance *instance, uint32_t triangle, float time,
                            vec3 corners[3]);
/* For a timed shadow ray to a point of the instance, as that stands at the scene's own time. Aims
 * it at where the point is at `time`, or the instance would get in the way of its own light. */
void sweep_aim_shadow_ray(const struct instance *instance, float time, struct packet *packet,
                          int lane);
/* Each timed ray that hit a moving instance is carried along with it to the scene's own time, where
 * it hits the same point. Returns those lanes. */
unsigned sweep_settle_hits(const struct scene *scene, struct packet *packet);
#endif
