/* Points of surfaces whose light is watched while the shutter is open. It is estimated roughly, but
 * in the same way at each look, so it changes only where the true light does. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_LIGHT_PROBES_H
#define RENDER_INTEGRATORS_TWO_PASS_LIGHT_PROBES_H
#include "render/camera/lens.h"
#include "render/integrators/two_pass/shader.h"

struct light_probe {
    uint32_t instance_index, triangle; /* NO_INSTANCE for the sky */
    float u, v;
    vec3 direction; /* in which it is seen */
    float weight;   /* of its light in the pixel */
    float width;    /* of a pixel there */
    bool is_back;
    bool is_dragged; /* it is seen by way of something that moves, or is itself such a thing */
    uint32_t seed, look_count;
    /* At the last look, and the sums of their changes so far. */
    vec3 position, levels;
    float way_pixels, change_levels;
};

/* Spreads a packet of probes over what a tile shows, during the sweep. */
void light_probes_for_tile(const struct scene *scene, const struct lens *lens, uint32_t left,
                           uint32_t top, struct light_probe probes[PACKET_SIZE]);
/* The same over an instance, on the sides that face the camera. */
void light_probes_for_instance(const struct scene *scene, const struct lens *lens,
                               uint32_t instance_index, struct light_probe probes[PACKET_SIZE]);
/* In the scene as it is now posed and lit. Adds the rays that it casts. */
void light_probe_look(struct light_probe *probe, const struct lighting *lighting,
                      const struct pixel_settings *settings, uint64_t *ray_count);
#endif
