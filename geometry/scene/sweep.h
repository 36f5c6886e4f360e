/* Where the moving instances are while the shutter is open. Light is worked out for the frame's own
 * time, and only rays that carry a time of their own see the sweep. */
#ifndef GEOMETRY_SCENE_SWEEP_H
#define GEOMETRY_SCENE_SWEEP_H
#include "geometry/scene/scene.h"

/* Fills the instances' sweeps and sets `is_swept`. Returns whether any differs from before. */
bool sweep_set_time(struct scene *scene, double time);
/* The movie's time at one of the steps from 0 to SWEEP_STEP_COUNT. */
double sweep_time(struct interval shutter, int step);
/* Each timed ray that hit a moving instance is carried along with it to the frame's own time, where
 * it hits the same point. Returns those lanes. */
unsigned sweep_settle_hits(const struct scene *scene, struct packet *packet);
#endif
