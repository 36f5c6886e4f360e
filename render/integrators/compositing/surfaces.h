/* The passes that tell of surfaces and not of light: depth, normal, albedo, motion and ids. They
 * have rays of their own, so every level gives the same. A few rays look at each pixel, and more
 * follow where they disagree. */
#ifndef RENDER_INTEGRATORS_COMPOSITING_SURFACES_H
#define RENDER_INTEGRATORS_COMPOSITING_SURFACES_H
#include "geometry/scene/scene.h"
#include "render/film/film.h"
#include "render/integrators/options.h"

/* Fills those that the film's image has, for the scene as it is posed. Its alpha must be finished.
 * Adds its rays to the count. */
bool surfaces_draw(const struct scene *scene, enum quality quality, const struct film *film,
                   uint64_t *ray_count, struct error *err);
#endif
