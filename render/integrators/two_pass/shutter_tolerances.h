/* The tuned numbers by which the shutter is cut into slices. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_SHUTTER_TOLERANCES_H
#define RENDER_INTEGRATORS_TWO_PASS_SHUTTER_TOLERANCES_H

/* Of the noise allowed in a pixel: how far a tile's light may rise or fall within one slice. The
 * error that this leaves is at most a quarter as much, and less in a mover's shadow, whose rays
 * see it move. */
#define CHANGE_PER_SLICE 2.5f
/* A tile takes this share of the slices of the next, whose probes may have found what its own
 * missed. */
#define NEIGHBOUR_SHARE 0.5f
/* In pixels. What a mover reflects or lets through is dragged along with it within a slice. */
#define HIDDEN_DRAG 1.5f
/* For each time that a lamp gains or loses its mean strength. A flash then freezes what moves. */
#define SLICES_PER_FLICKER 4
/* Of the most slices, the share that may have a solve of their own. Bounced light is soft, so it
 * needs far fewer than direct light does. */
#define SOLVED_SHARE 0.125f
/* Of the power or the area in view. A lamp or a blocker with so much changes the bounced light as
 * it goes this many near distances. Lesser ones must go further. */
#define SWAYING_SHARE 0.15f
#define SOLVED_STEP 4
/* Of the light of the sky and the suns: the least that is taken to reach what is in view. */
#define OUTSIDE_SHARE 0.05f
/* The survey looks again each time that the fastest thing has gone this many pixels, within these
 * counts. */
#define PIXELS_PER_LOOK 4
#define FEWEST_LOOKS 2
#define MOST_LOOKS 8
/* Of the width of the area in view: a typical distance within it. */
#define REACH_SHARE 0.3f
/* Rays and lamps for a probe. They are the same at every look, so their noise is no change. */
#define PROBE_RAY_COUNT 4
#define PROBE_LAMP_COUNT 8
/* Mirrors and glass past this many in a row are taken to show nothing that changes. */
#define MOST_PROBE_BOUNCES 8
#endif
