#include "render/integrators/two_pass/fine/lookout.h"

#include "render/integrators/two_pass/fine/tolerances.h"

/* A packet is four cells wide, and the points of a square lie 0.38 of its side from the middle. */
#define CELLS_ALONG 4.0f
#define CELL_PER_DEVIATION (1 / (0.38f * CELLS_ALONG))

/* Against a cell in plain view. A lens makes rays part too, but their cells no wider. Few rays span
 * fewer cells. */
static float widening_of(const struct lookout *lookout, const struct packet *packet,
                         unsigned lanes) {
    if (!lookout->has_one_view)
        return 1;
    float slope = CELL_PER_DEVIATION * packet_spread(packet, lanes) *
                  sqrtf(PACKET_SIZE / (float)__builtin_popcount(lanes));
    return float_max(slope / (lookout->cell_pixels * lookout->cone.angle_radians), 1);
}

/* A lamp's light spreads over its whole blur, however faint that is. */
static void reach_over_blur(const struct lens *lens, const float path_lengths[PACKET_SIZE],
                            struct cones *cones) {
    cones->blur_share = NOTICED_BLUR_SHARE;
    cones->time_share = NOTICED_TIME_SHARE;
    cones->opening = lens->aperture_radius > 0 ? lens->aperture_radius / lens->focus_distance : 0;
    cones->turn = lens->turn_radians / 2;
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        cones->focuses[lane] = lens->focus_distance - path_lengths[lane];
        cones->drifts[lane] = lens->shift / 2 + cones->turn * path_lengths[lane];
    }
}

/* `share` is of the usual width under which a strand is fine. */
static void search(struct lookout *lookout, enum strand_kind kind, struct cones *cones,
                   unsigned lanes, float share) {
    cones->fine_share = lookout->cell_pixels < 1 / CELLS_ALONG
                            ? 1 / CELLS_ACROSS
                            : share * FINE_PIXELS / lookout->cell_pixels;
    lanes = strands_search(lookout->strands, kind, cones, lanes);
    lookout->lanes[kind] |= lanes;
    cones->fine_share = 1 / (CELLS_ACROSS * CELLS_ALONG);
    if (lookout->is_centered && !lookout->has_finer)
        lookout->has_finer = strands_search(lookout->strands, kind, cones, lanes);
}

void lookout_watch(struct lookout *lookout, const struct packet *packet,
                   const float path_lengths[PACKET_SIZE], const vec3 weights[PACKET_SIZE]) {
    unsigned active = packet_active_lanes(packet), weighty = 0;
    bool is_view = path_lengths[__builtin_ctz(active)] <= lookout->cone.lead;
    if ((is_view && lookout->is_view_clear) || !strands_exist(lookout->strands))
        return;
    float lengths[PACKET_SIZE], angle = lookout->cell_pixels * lookout->cone.angle_radians;
    float widening = is_view ? 1 : widening_of(lookout, packet, active);
    struct cones cones = {.packet = packet,
                          .slope = angle * float_min(widening, MOST_WIDENING),
                          .reach_share = (lookout->is_centered ? 1.0f : 2.0f) * CELL_REACH};
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        bool is_active = active >> lane & 1;
        lengths[lane] = is_active ? path_lengths[lane] - lookout->cone.lead : 0;
        cones.widths[lane] = angle * (lookout->cone.lead + lengths[lane]);
        weighty |= (unsigned)(is_active && vec3_largest(weights[lane]) > LEAST_STRAND_WEIGHT)
                   << lane;
    }
    search(lookout, STRAND_DULL, &cones, weighty, 1);
    if (lookout->lens->blurs && is_view)
        return; /* such lamps are splatted */
    /* Curved things mirror large lamps everywhere, so there a lamp must be as fine as a line. */
    cones.slope = angle * float_min(widening, MOST_LAMP_WIDENING);
    if (!lookout->is_centered)
        reach_over_blur(lookout->lens, lengths, &cones);
    search(lookout, STRAND_LAMP, &cones, active, 1 / float_min(widening, LAMP_RATIO));
    float radius = cones.widest_blur * lookout->cell_pixels,
          streak = cones.longest_streak * lookout->cell_pixels;
    lookout->lamp_blur_area = float_max(lookout->lamp_blur_area,
                                        PI_F * radius * (radius + 1) + (2 * radius + 1) * streak);
}

unsigned lookout_from_corners(const struct strands *strands, const struct packet *packet,
                              struct pixel_cone cone) {
    if (!strands_exist(strands))
        return 0;
    struct cones cones = {.packet = packet,
                          .slope = cone.angle_radians,
                          .fine_share = FINE_PIXELS,
                          .reach_share = 2 * CELL_REACH};
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        cones.widths[lane] = pixel_cone_width(cone, 0);
    unsigned lanes = packet_active_lanes(packet);
    return strands_search(strands, STRAND_DULL, &cones, lanes) |
           strands_search(strands, STRAND_LAMP, &cones, lanes);
}
