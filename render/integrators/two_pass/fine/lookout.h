/* Watches the rays of a pixel, through all their mirrors and glass, for strands that they pass
 * without hitting. Each ray stands for a square cell of the pixel. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_FINE_LOOKOUT_H
#define RENDER_INTEGRATORS_TWO_PASS_FINE_LOOKOUT_H
#include "render/camera/lens.h"
#include "render/integrators/two_pass/fine/strands.h"

struct lookout {
    const struct strands *strands;
    const struct lens *lens;
    struct pixel_cone cone;
    float cell_pixels;
    bool
        is_centered; /* each ray lies in the middle of its cell, and speaks only for its own view */
    bool has_one_view;  /* all pass one point of the lens at one time */
    bool is_view_clear; /* no strand is near the rays that leave the eye */
    bool has_finer; /* centred rays have passed a strand that is fine even for a part of a cell */
    float lamp_blur_area; /* the most pixels over which such a lamp is spread, beyond its own */
    unsigned lanes[STRAND_KIND_COUNT]; /* that came near one so far */
};

/* One traced leg of the rays. `path_lengths` and `weights` are from the eye to their origins. */
void lookout_watch(struct lookout *lookout, const struct packet *packet,
                   const float path_lengths[PACKET_SIZE], const vec3 weights[PACKET_SIZE]);
/* For traced rays from the eye, each through a corner of a pixel: those whose pixels may show a
 * strand. */
unsigned lookout_from_corners(const struct strands *strands, const struct packet *packet,
                              struct pixel_cone cone);

static inline unsigned lookout_lanes(const struct lookout *lookout) {
    return lookout->lanes[STRAND_DULL] | lookout->lanes[STRAND_LAMP];
}
#endif
