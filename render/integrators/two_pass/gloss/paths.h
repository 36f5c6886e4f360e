/* Follows the rays of glossy points. Each stands for a cone, whose width decides how coarse a light
 * its hit may read: that of a patch's points, the same under its maps, or that of the elements. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_GLOSS_PATHS_H
#define RENDER_INTEGRATORS_TWO_PASS_GLOSS_PATHS_H
#include "render/integrators/two_pass/gloss/highlight.h"

struct gloss_path {
    struct gloss_sums *sums;
    vec3 radiance, throughput, absorption;
    struct highlight_sums highlight; /* at its hits */
    struct tolerance tolerance;
    /* Of the lobe at which lamps were last sampled, if there was one. */
    struct lamp_vertex {
        bool exists;
        bool has_glass; /* lies on the way from there, and is no pane */
        vec3 direction;
        float density, spread;
        float length; /* from there, or from the waterline */
        const struct waterline
            *waterline; /* through which its shadow rays went too, until the path does */
    } vertex;
    struct frost frost;
    float weight;     /* of the sample, in its pixel's mean */
    float importance; /* the layer's albedo */
    float spread;     /* as an alpha, from all the lobes so far */
    float stray;      /* the same, from the angles by which this very ray has left their middles */
    float chance;     /* of its choices among lobes */
    float pixel_angle, width; /* the latter of its cone */
    float eye_length, length; /* before the point, and from there on */
    float straight_length;    /* to where it ended or first turned */
    bool is_rough;            /* so a lamp without size can show by way of it */
    bool has_turned;
    uint32_t reflection_count, seed;
};

/* Rays of many pixels, which wait to fill a packet. */
struct gloss_rays {
    struct packet packet;
    struct highlights highlights;
    struct lighting_reader *reader;
    const struct gloss_settings *settings;
    struct gloss_path paths[PACKET_SIZE];
    float times[PACKET_SIZE];
    int count;
};

/* Fills in each path's radiance, highlight and lengths, and leaves the packet idle. */
void gloss_paths_follow(struct gloss_rays *rays);
#endif
