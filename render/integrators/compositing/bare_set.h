/* The shot with nothing on its catchers, against whose light their shadows are measured. */
#ifndef RENDER_INTEGRATORS_COMPOSITING_BARE_SET_H
#define RENDER_INTEGRATORS_COMPOSITING_BARE_SET_H
#include "geometry/scene/scene.h"

/* The `is_cleared` of that shot, which the caller frees. NULL if memory runs out. */
bool *bare_set_choose(const struct scene *scene);
#endif
