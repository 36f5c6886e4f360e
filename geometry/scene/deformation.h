/* Keeps up the mesh of an instance whose vertices change, or whose mesh is replaced. What it holds
 * depends on the time alone, never on the times that it showed before. */
#ifndef GEOMETRY_SCENE_DEFORMATION_H
#define GEOMETRY_SCENE_DEFORMATION_H
#include "geometry/base/digest.h"
#include "geometry/scene/instance.h"
#include "geometry/scene/packet.h"
#include "geometry/scene/shape.h"
#include "geometry/scene/timing.h"

enum { MOST_VERTEX_STEPS = 16 };

/* Starts zeroed. */
struct deformation {
    struct shape shape;
    /* The positions at each step of the shutter and at its end. There are no steps if they stay as
     * they are at the frame's own time. */
    vec3 *sweep[MOST_VERTEX_STEPS + 1];
    uint32_t step_count;
    /* These count the changes of instance_rest_mesh, and of the posed or swept positions. */
    uint32_t rest_version, pose_version;
    bool is_set, is_own_rest;
    struct timing timing;
    struct digest pose_digest, data_digest;
};

/* Gives the instance its meshes at that time, and room for their materials; instance_set_pose must
 * follow. Adds what differs from before to `changes`, as flags of enum object_change. After a
 * failure the instance can only be destroyed. */
bool deformation_set_timing(struct instance *instance, const struct shot *shot,
                            const struct timing *timing, unsigned *changes, struct error *err);
void deformation_destroy(struct deformation *deformation); /* accepts NULL */

static inline bool deformation_is_swept(const struct instance *instance) {
    return instance->deformation && instance->deformation->step_count;
}

/* For a timed ray that hit a swept instance. Its `direction` has been carried to the frame's own
 * time with the instance as a whole; this returns it turned with the triangle too, and gives the
 * hit the triangle's present normal. */
vec3 deformation_settle_hit(const struct instance *instance, struct packet *packet, int lane,
                            vec3 direction);
#endif
