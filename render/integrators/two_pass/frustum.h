/* Pass two (Wallace, Cohen and Greenberg 1987). A frustum is a packet of rays that looks at the lit
 * scene. Diffuse light comes from pass one; at a specular surface the rays go on as a new frustum
 * about the mirror or refracted direction, weighted by the lobe.
 *
 * Rays that land together share one evaluation of the diffuse light, so a pixel can afford many. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_FRUSTUM_H
#define RENDER_INTEGRATORS_TWO_PASS_FRUSTUM_H
#include "radiosity/elements/interpolate.h"
#include "render/integrators/two_pass/gloss.h"
#include "render/integrators/two_pass/quality.h"

enum { SHADER_SPOT_CAPACITY = 48 };

/* A piece of surface whose light has been worked out for this pixel. */
struct spot {
    const struct bsdf *bsdf;
    vec3 position, normal, shading_normal, direction;
    vec3 diffuse_radiance; /* if it were white */
    vec3 highlight;
};

/* What a ray brings back. */
struct split_radiance {
    vec3 sharp;
    vec3 glossy; /* by way of the first rough surface */
};

/* One thread's state. Call frustum_begin_pixel for each pixel. */
struct shader {
    struct lighting_reader reader;
    struct pixel_settings settings;
    bool is_blurred; /* a pixel's rays spread over a lens or a shutter */
    float pixel_angle_radians;
    uint32_t seed, spot_count;
    float smooth_pixels; /* the least among the spots that count for much */
    struct spot spots[SHADER_SPOT_CAPACITY];
    /* Sums over the pixel's rays so far. `blur_pixels` holds the inverses, by weight. */
    struct gloss gloss;
    float gloss_weight;
};

void frustum_begin_pixel(struct shader *shader, uint32_t seed, float pixel_angle_radians);
/* The harmonic mean blur of the pixel's rough reflections so far. */
float frustum_gloss_blur(const struct shader *shader);
/* Traces eye rays, which are the pixel's samples from `first_sample` on. Leaves the distances to
 * their first hits. */
void frustum_trace_eye(struct shader *shader, struct packet *packet, uint32_t first_sample,
                       struct split_radiance radiances[PACKET_SIZE]);
/* The radiance of a white surface. */
struct shading frustum_diffuse_radiance(struct shader *shader, struct receiver receiver);

/* A slanted surface stretches the pixel one way; this is the side of a square of the same area. */
static inline float frustum_footprint(float width, vec3 normal, vec3 direction) {
    return width / sqrtf(float_max(fabsf(vec3_dot(normal, direction)), 0.04f));
}

/* Whether the camera sees emitters and the sky. */
static inline bool frustum_shows_sources(const struct shader *shader) {
    return shader->reader.lighting->settings.light != LIGHT_BOUNCED;
}
#endif
