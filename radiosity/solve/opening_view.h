/* The openings as one hemicube sees them. Each takes the directions that cross it from the cells of
 * the hemicube, and from the openings after it, so that every direction counts once. */
#ifndef RADIOSITY_SOLVE_OPENING_VIEW_H
#define RADIOSITY_SOLVE_OPENING_VIEW_H
#include "geometry/scene/packet.h"
#include "radiosity/patches/openings.h"

enum { MOST_OPENINGS_IN_VIEW = 16 };

/* Zeroed, it has none. */
struct opening_view {
    struct seen_opening {
        const struct lamp *face;
        uint32_t index; /* among all openings */
        float share;    /* of those directions; a large one hands them back by degrees */
        float size;     /* about its form factor */
        vec3 axis,
            across[2]; /* a direction d crosses it if each d . across is between 0 and -d . axis */
    } items[MOST_OPENINGS_IN_VIEW];
    uint32_t count;
};

/* The frame is a hemicube's, whose own cells do well enough from the form factor `largest` up. */
void opening_view_find(struct opening_view *view, const struct openings *openings,
                       const struct affine *frame, float largest);
/* Exact, and times its share. */
float opening_view_form_factor(const struct seen_opening *seen, const struct affine *frame);
/* The share of a direction that the first `count` leave. */
float opening_view_left(const struct opening_view *view, uint32_t count, vec3 direction);
/* Takes from the weights of the packet's rays what the first `count` openings have. */
void opening_view_cut(const struct opening_view *view, uint32_t count, const struct packet *packet,
                      float weights[PACKET_SIZE]);
/* Aims the packet through these points of the unit square, and gives the form factor for each unit
 * of area about them. A ray below the horizon gets none, and goes along the normal. */
void opening_view_aim(const struct seen_opening *seen, const struct affine *frame,
                      const struct square_point points[PACKET_SIZE], struct packet *packet,
                      float weights[PACKET_SIZE]);
#endif
