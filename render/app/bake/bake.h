/* Turns pass one into a mesh. Edges are halved, round after round, while the light at their middle
 * is not what their ends would blend to. Both faces of an edge agree on that, so no crack opens. */
#ifndef RENDER_APP_BAKE_BAKE_H
#define RENDER_APP_BAKE_BAKE_H
#include "geometry/motion/movie.h"
#include "render/app/bake/baked.h"
#include "render/renderer.h"

/* Adds warnings to `messages`. The caller clears `baked`, whether or not this succeeds. */
bool bake_movie(const struct movie *movie, double time, struct renderer_options options,
                struct baked *baked, struct messages *messages, struct error *err);
void baked_clear(struct baked *baked);
#endif
