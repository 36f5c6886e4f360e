/* The views `direct` and `indirect`. Each kind of light is drawn alone, and so has errors of its
 * own. The two only share out the picture between them, so that they add up to it. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_SHARES_H
#define RENDER_INTEGRATORS_TWO_PASS_SHARES_H
#include "render/integrators/two_pass/two_pass.h"

/* Starts zeroed. */
struct shares {
    struct two_pass *direct, *indirect;
    enum show show;
};

/* The level `direct` has no other light to share. */
static inline bool shares_are_needed(struct renderer_options options) {
    return options.level != LEVEL_DIRECT &&
           (options.show == SHOW_DIRECT || options.show == SHOW_INDIRECT);
}

/* As two_pass_create. Leaves in `options` those for the whole picture. */
bool shares_prepare(struct shares *shares, struct scene *scene, struct renderer_options *options,
                    struct messages *messages, struct statistics *statistics, struct error *err);
void shares_clear(struct shares *shares);
/* Turns the whole picture into the view. */
bool shares_apply(const struct shares *shares, double time, struct film *film, struct error *err);
#endif
