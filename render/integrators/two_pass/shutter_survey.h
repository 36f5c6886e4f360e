/* Finds how many slices of the shutter each tile needs: one where its light holds still, and more
 * by how much that changes. Probes watch the light of each tile and of each mover, at a few looks.
 */
#ifndef RENDER_INTEGRATORS_TWO_PASS_SHUTTER_SURVEY_H
#define RENDER_INTEGRATORS_TWO_PASS_SHUTTER_SURVEY_H
#include "geometry/scene/travel.h"
#include "render/integrators/two_pass/light_probes.h"

/* A depth of n stands for 2^n slices. Starts zeroed but for the first three fields. */
struct survey {
    const struct lighting *lighting;
    const struct pixel_settings *settings;
    const struct film *film;
    uint32_t solve_depth; /* down to which a slice needs a solve of its own */
    uint32_t look_depth;  /* of the slices to look at; 0 if no light changes its place */
    /* The rest is its own. */
    struct lens lens;
    struct travel camera;
    float flicker;
    float fastest_pixels;       /* the longest way of anything */
    struct light_probe *probes; /* a packet for each tile, and then for each mover */
    struct mover {
        struct travel travel;
        vec3 lower, upper; /* of all its places */
    } * movers;
};

/* The scene must be set to the whole shutter, and lit. False if memory runs out. */
bool survey_begin(struct survey *survey);
/* At the scene as it is now posed and lit. Returns the rays that it cast. */
uint64_t survey_look(struct survey *survey);
/* Gives each tile's depth, row by row. False if memory runs out. */
bool survey_finish(const struct survey *survey, uint8_t *depths);
void survey_clear(struct survey *survey);
#endif
