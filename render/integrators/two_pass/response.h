/* How a surface sends light to the eye. Each lobe takes the cheapest way that can show it:
 *
 * - A diffuse or broad one reads the elements, which know roughly where their light comes from.
 * - A smooth mirror, metal or glass, or a hole, is followed by the frustum.
 * - Any other is gloss. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_RESPONSE_H
#define RENDER_INTEGRATORS_TWO_PASS_RESPONSE_H
#include "render/integrators/two_pass/shader.h"

struct response {
    struct lobes lobes;               /* only if the surface is not matte */
    float broad_shares[LOBE_DIFFUSE]; /* of each lobe that has an albedo */
    float gloss_shares[LOBE_DIFFUSE];
    vec3 diffuse;
    unsigned followed_lobes; /* a bit for each */
    bool is_matte, needs_light, has_gloss;
};

/* The surface is textured. */
void response_prepare(struct response *response, const struct pixel_settings *settings,
                      const struct surface *surface, vec3 direction);
/* From the elements' light on a white surface. Emission is left out. */
vec3 response_radiance(const struct response *response, const struct lamps *lamps,
                       const struct surface *surface, const struct shading *white);
/* For a response that has gloss. Unless the point fills its pixel, this returns a guess at the
 * radiance that it will add, before the sight's weight. */
vec3 response_add_gloss(const struct response *response, const struct lighting *lighting,
                        const struct surface *surface, const struct sight *sight,
                        struct gloss_pixel layers[GLOSS_LAYER_COUNT]);

/* Whether the BSDF may read the elements, anywhere. */
bool response_may_need_light(const struct pixel_settings *settings, const struct bsdf *bsdf);
/* How many layers of gloss the BSDF may need, wherever the cosine of the view is at least this. */
int response_layer_count(const struct pixel_settings *settings, const struct bsdf *bsdf,
                         float least_cosine);

/* Whether it is sure to need a frustum. A map of alpha is known only at each spot. */
static inline bool response_is_followed(const struct pixel_settings *settings,
                                        const struct bsdf *bsdf) {
    return (bsdf->is_sharp && !settings->is_matte) || bsdf->through > 0 || bsdf->is_pane;
}
#endif
