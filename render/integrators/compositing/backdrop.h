/* Lays the picture over what `background opaque` names, so that it needs no alpha. */
#ifndef RENDER_INTEGRATORS_COMPOSITING_BACKDROP_H
#define RENDER_INTEGRATORS_COMPOSITING_BACKDROP_H
#include "render/integrators/compositing/parts.h"

/* For the scene as it is posed, and a film whose parts are drawn. `bare` is as for layers_fill. */
void backdrop_lay(const struct scene *scene, const struct film *film,
                  const struct light_parts *bare);
#endif
