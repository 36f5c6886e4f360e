/* The round surface that smooth normals describe stands above its flat faces. A shadow ray that
 * grazes a face starts from there, or the faces that turn from a lamp before their normals do would
 * be dark in steps. */
#ifndef GEOMETRY_SCENE_TERMINATOR_H
#define GEOMETRY_SCENE_TERMINATOR_H
#include "geometry/scene/surface.h"

/* The lift fades out toward this cosine, so that most shadows fall just where they should. */
#define GRAZING_COSINE 0.15f

struct terminator {
    vec3 normal;   /* of the face */
    float height;  /* 0 unless the surface is smooth, and convex on this side */
    bool is_clear; /* it is known to reach into nothing else */
};

struct terminator terminator_of(const struct scene *scene, const struct surface *surface);

static inline bool terminator_may_lift(vec3 normal, vec3 direction) {
    return vec3_dot(normal, direction) < GRAZING_COSINE;
}

/* Raises the start of the lane's ray if it grazes the face. Its end stays. */
void terminator_lift_ray(const struct scene *scene, struct terminator *terminator,
                         struct packet *packet, int lane);
#endif
