/* Pass one, kept up with the scene. Each stage is redone only when what it is made from has
 * changed: nothing for a moving camera, no hemicube rays for a change of colour or light, and for a
 * moving instance its own hemicubes and those cells of the others that pass near it. */
#ifndef RADIOSITY_LIGHTING_H
#define RADIOSITY_LIGHTING_H
#include "radiosity/elements/state.h"

/* Borrows the scene, which must show the movie's start. All the `cutters` call it at once, and
 * share the cutting of patches. On failure fills err and returns NULL. */
struct lighting *lighting_create(const struct scene *scene, struct lighting_settings settings,
                                 size_t memory_bytes, struct team cutters, struct error *err);
void lighting_destroy(struct lighting *lighting); /* accepts NULL */
/* Until this is called, the light on movers is as fine as any. */
void lighting_set_picture(struct lighting *lighting, size_t pixel_count);
/* Call after each scene_set_time, before any reader starts. Readers use the still set only if its
 * own lighting is updated too, just before. */
bool lighting_update(struct lighting *lighting, size_t pixel_count, struct statistics *statistics,
                     struct error *err);
/* The first step of that alone: the patches take on the scene's shapes, which may change their
 * number. False if memory runs out. */
bool lighting_follow_shapes(struct lighting *lighting);
/* In place of a solve, for a scene that has changed a little since the last: the lamps are found
 * again, and the patches keep their light. An update must follow, which still solves if a mesh was
 * replaced. False if memory runs out. */
bool lighting_follow_lamps(struct lighting *lighting);
/* From now on, every member must update at once, for the same time. */
void lighting_set_team(struct lighting *lighting, struct team team);
/* Takes arrays that were filled from elsewhere as the solution for the scene as it now stands.
 * False if memory runs out. */
bool lighting_accept_solution(struct lighting *lighting);
/* Call after an update, before any probe. */
bool lighting_prepare_probes(struct lighting *lighting, struct error *err);
/* The whole irradiance at any point, with the care that a measurement deserves. */
vec3 lighting_probe(struct lighting_reader *reader, vec3 position, vec3 normal);

static inline bool lighting_is_current(const struct lighting *lighting) {
    return lighting->light_version == lighting->scene->light_version;
}

#endif
