/* What a ray hits: the one wrapper around Embree, version 3 or 4.
 *
 * Still and moving instances are in separate trees, so that what a ray meets among the still ones
 * holds for the whole movie. Any thread may trace, except during tracer_update. */
#ifndef GEOMETRY_SCENE_TRACER_H
#define GEOMETRY_SCENE_TRACER_H
#include "geometry/base/error.h"
#include "geometry/scene/instance.h"
#include "geometry/scene/packet.h"

enum tracer_part {
    TRACER_STILL,
    TRACER_MOVING,
    TRACER_SWEPT /* the moving ones, at the rays' own times */,
    TRACER_PART_COUNT
};

struct tracer;

/* Borrows the posed instances. On failure fills err and returns NULL. */
struct tracer *tracer_create(const struct instance *instances, uint32_t instance_count,
                             uint32_t mesh_count, struct error *err);
void tracer_destroy(struct tracer *tracer); /* accepts NULL */
/* Names the version of Embree and the width of its packets, which can change a hit in its last
 * bits. */
void tracer_describe(const struct tracer *tracer, char *text, size_t size);
/* Takes up the present poses of the moving instances. */
bool tracer_update(struct tracer *tracer, struct error *err);

/* Each of these traces the lanes whose bit is set. Lanes that hit nothing stay as they were. */
void tracer_intersect(const struct tracer *tracer, enum tracer_part part, struct packet *packet,
                      unsigned lanes);
/* Returns the lanes that hit anything. */
unsigned tracer_occlude(const struct tracer *tracer, enum tracer_part part,
                        const struct packet *packet, unsigned lanes);
/* Against the rest mesh of one moving instance alone, with rays and normals in its local space. */
void tracer_intersect_local(const struct tracer *tracer, uint32_t instance_index,
                            struct packet *packet, unsigned lanes);
#endif
