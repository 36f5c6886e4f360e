/* From the parts of a film's pixels to its image's alpha and passes of light. */
#ifndef RENDER_INTEGRATORS_COMPOSITING_LAYERS_H
#define RENDER_INTEGRATORS_COMPOSITING_LAYERS_H
#include "render/integrators/compositing/parts.h"

/* Of one pixel. `bare` is as below. */
float layers_alpha(const struct light_parts *parts, const struct light_parts *bare);
/* `bare` is NULL, or has the parts of the same picture with nothing on the catchers. */
void layers_fill(struct image *image, const struct light_parts *parts,
                 const struct light_parts *bare);
/* Colour that is not premultiplied cannot be brighter than its alpha, and a highlight on glass
 * would be lost. This gives it the alpha that it needs at that exposure. */
void layers_back_highlights(struct image *image, const struct light_parts *parts, float gain);
#endif
