/* The tracer's own state: tracer.c builds the trees, and tracer_queries.c sends rays into them. */
#ifndef GEOMETRY_SCENE_TRACER_TREES_H
#define GEOMETRY_SCENE_TRACER_TREES_H
#include "geometry/scene/tracer.h"

#if EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

/* Those of a reshaped instance, in its local space. */
struct shape_trees {
    RTCScene posed;
    RTCScene swept, rest;                /* NULL where the posed one serves */
    uint32_t pose_version, rest_version; /* of its deformation, when they were built */
};

struct tracer {
    RTCDevice device;
    RTCScene parts[TRACER_PART_COUNT];
    RTCScene *mesh_trees;            /* NULL where no instance shares the mesh's tree */
    struct shape_trees *shape_trees; /* by instance */
    bool *is_shared;                 /* by instance */
    const struct instance *instances;
    uint32_t instance_count, mesh_count, reshaped_count;
    int width;               /* of the CPU's widest packet */
    bool has_turned_normals; /* Embree's normal is not the front's for some still instance */
};

#endif
