/* Small lamps that a lens or a shutter spreads. A pixel's rays would hit one only now and then, so
 * they leave out its light wherever it is in plain view. Instead, points of the lamp are joined to
 * points of the lens, and each adds its light to the pixel in which it shows. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_SPLATS_H
#define RENDER_INTEGRATORS_TWO_PASS_SPLATS_H
#include "render/camera/lens.h"
#include "render/integrators/two_pass/fine/strands.h"
#include "render/integrators/two_pass/quality.h"
#include "render/integrators/two_pass/tiles.h"

/* Starts zeroed but for the first five fields, which are borrowed. */
struct splats {
    const struct strands *strands;
    const struct lens *lens;
    const struct pixel_settings *settings;
    const struct slice *slice;
    struct film *film;
    struct splat_lamp {
        uint32_t instance_index, part_index; /* the list is in this order */
        float point_count;
    } * lamps;
    size_t count, capacity;
};

/* These two return false if memory runs out. */
bool splats_choose(struct splats *splats);
/* Adds the lamps to the slice's pixels, and its rays to the count. */
bool splats_draw(const struct splats *splats, uint64_t *ray_count);
void splats_clear(struct splats *splats);
/* Whether a ray from the eye must leave out the light of this triangle. */
bool splats_include(const struct splats *splats, uint32_t instance_index, uint32_t triangle);
#endif
