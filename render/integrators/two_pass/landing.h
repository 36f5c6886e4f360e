/* Where the rays of a frustum land, and the light of the spots that they share. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_LANDING_H
#define RENDER_INTEGRATORS_TWO_PASS_LANDING_H
#include "render/integrators/two_pass/shader.h"

struct frustum {
    struct packet packet;
    vec3 weights[PACKET_SIZE]; /* of all that lies between the eye and the ray's origin */
    vec3 absorptions[PACKET_SIZE];
    float path_lengths[PACKET_SIZE]; /* from the eye to the ray's origin */
    unsigned turns;                  /* as parts_turn gives them */
    float spread_radians;            /* beyond that of the pixel */
    uint32_t depth, reflection_count, first_sample;
    /* Its depth, but for the holes of cut-outs. A floor has other light on each side of a glass
     * wall. */
    uint32_t wall_count;
};

struct landing {
    const struct frustum *frustum;
    unsigned hits;
    vec3 positions[PACKET_SIZE], normals[PACKET_SIZE]; /* the normals face the rays */
    const struct bsdf *bsdfs[PACKET_SIZE];
    float widths[PACKET_SIZE]; /* of the frustum there */
    float spans[PACKET_SIZE];  /* the same, or that over which a blur has spread the rays */
};

/* For a frustum that has been traced. Returns the lanes that hit a surface. */
unsigned landing_find(struct landing *landing, const struct shader *shader,
                      const struct frustum *frustum);
/* The first of these lanes, and those that land with it. */
unsigned landing_group(const struct landing *landing, unsigned lanes);
int landing_central_lane(const struct landing *landing, unsigned lanes);
/* Whether the whole packet has hit faces that pass for one plane. */
bool landing_is_flat(const struct landing *landing);
/* Along that plane, from one of the lanes. */
vec3 landing_step_to_middle(const struct landing *landing, unsigned lanes, int lane);
/* The light of a group, if it were white. The surface is that of the lane `central`. */
const struct shading *landing_light(const struct landing *landing, struct shader *shader,
                                    unsigned lanes, int central, const struct surface *surface);
#endif
