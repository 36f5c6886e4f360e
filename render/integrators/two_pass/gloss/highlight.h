/* Lamps as a glossy point reflects them. Its rays would find a small bright lamp only now and then,
 * as sparkles, so samples of the lamp take over wherever it is small against the lobe: multiple
 * importance sampling (Veach 1997). Each lamp gets samples by how much it can show in the pixel. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_GLOSS_HIGHLIGHT_H
#define RENDER_INTEGRATORS_TWO_PASS_GLOSS_HIGHLIGHT_H
#include "render/integrators/two_pass/gloss/highlight_queue.h"
#include "render/integrators/two_pass/gloss/points.h"

/* What a pixel can bear, as radiance that a lobe sees. */
struct tolerance {
    float noise;
    float dim_radiance; /* a lamp this dim is no worse for its rays than anything else they hit */
};

/* Adds the light that the point reflects, over its albedo and times `weight`. The sums are complete
 * only after a flush. */
void highlights_add(struct highlights *highlights, const struct glossy_point *point, vec3 weight,
                    struct tolerance tolerance, uint32_t seed, struct highlight_sums *sums);

/* Roughly the radiance that the point sees of the lamps, with no rays and no shadows. */
float highlight_guess(const struct lamps *lamps, const struct glossy_point *point, float ambient);

static inline bool highlights_exist(const struct lighting *lighting) {
    return lighting->sources.lamps.node_count && lighting->settings.light != LIGHT_BOUNCED;
}

/* The share of a lamp's light that is left to rays, of which its face would catch this share: their
 * density times its solid angle. */
float highlight_ray_share(struct tolerance tolerance, float peak_radiance, float caught);
/* The share of a small lamp at this position that is left to a path beyond the frost. */
float highlight_frost_share(struct frost frost, struct tolerance tolerance, vec3 position,
                            float peak_radiance);
/* The share of the sky's brightest parts that one of its suns carries in their place. */
float highlight_sun_share(float spread, float half_angle_radians);
#endif
