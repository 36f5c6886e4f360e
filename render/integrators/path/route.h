/* Which part of its pixel the light of a path belongs to. All of this is only for paths whose parts
 * are wanted. */
#ifndef RENDER_INTEGRATORS_PATH_ROUTE_H
#define RENDER_INTEGRATORS_PATH_ROUTE_H
#include "render/integrators/compositing/parts.h"
#include "render/integrators/path/vertex.h"

enum route_part { ROUTE_EMISSION, ROUTE_DIRECT, ROUTE_INDIRECT, ROUTE_SPECULAR };

struct route {
    struct light_parts *sum; /* NULL if they are not wanted */
    unsigned turns;          /* as parts_turn gives them */
    bool is_caught;          /* all its light is a catcher's */
    enum route_part on_way;  /* for the lamps and the sky that its latest ray meets */
    enum route_part part;    /* for light that is added now */
    vec3 share;              /* of that; the rest is specular */
};

static inline struct route route_start(struct light_parts *sum) {
    return (struct route){sum, .share = vec3_all(1)};
}

/* The light is weighted. False if it is no part of the picture. */
bool route_add(const struct route *route, vec3 light);
/* Turns the vertex into the hole's stand-in. */
void route_meet_hole(struct route *route, struct vertex *vertex, vec3 weight);
/* For the light that a vertex reflects, once its emission is added. */
void route_gather(struct route *route, const struct lobes *lobes);
/* For the light of a shadow ray that leaves by these lobes. */
void route_aim(struct route *route, const struct lobes *lobes, vec3 direction);
void route_leave(struct route *route, enum lobe lobe);
#endif
