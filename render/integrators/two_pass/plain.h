/* Shades a pixel that one diffuse surface fills, or the sky, from a single ray. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_PLAIN_H
#define RENDER_INTEGRATORS_TWO_PASS_PLAIN_H
#include "render/integrators/two_pass/shader.h"

/* One ray of a packet that has been traced. */
struct pilot {
    const struct packet *packet;
    int lane;
};

enum { MOST_PILOTS = 7 };

/* The first pilot is shaded. If there are more, the next four are the pixel's corners, between
 * which shadow rays start. False, with nothing done, if the surface needs a frustum there. */
bool plain_shade(struct shader *shader, const struct pilot *pilots, uint32_t count,
                 struct shading *pixel);
/* The same in two steps, so that smooth light can be interpolated under maps and gloss: the
 * radiance if the surface were white, and the pixel from that. */
struct shading plain_light(struct shader *shader, struct pilot pilot);
bool plain_finish(struct shader *shader, struct pilot pilot, const struct shading *white,
                  vec3 *radiance);
#endif
