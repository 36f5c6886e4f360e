/* What the squares of a tile see in the still set, kept so that a later frame can ask what the
 * movers change there without drawing it. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_SIGHTINGS_H
#define RENDER_INTEGRATORS_TWO_PASS_SIGHTINGS_H
#include "radiosity/elements/state.h"
#include "render/integrators/two_pass/plate_tolerances.h"
#include "render/integrators/two_pass/quality.h"
#include "render/integrators/two_pass/tiles.h"

enum { SQUARES_ALONG = TILE_SIZE / SIGHTING_PIXELS, SQUARE_COUNT = SQUARES_ALONG * SQUARES_ALONG };

/* A ray from the eye, or one that a mirror, glass or gloss has sent on, and what it hit. */
struct sighting {
    vec3 origin, direction;
    float distance;
    uint32_t instance_index, triangle; /* NO_INSTANCE for the sky */
    float u, v;
    float weight; /* of its light in the square */
    float width;  /* of a pixel where it ends */
    float spread; /* in radians, that curved or rough surfaces have given the rays of its square */
    float gathered;   /* the radiance that it gives the square by gathered light */
    float gloss;      /* the part of that which its rough lobes reflect */
    float from_lamps; /* the irradiance there, straight from them */
    uint8_t square;
    bool is_back;
    bool is_lit;   /* its surface reads the light, as a mirror does not */
    bool is_gloss; /* it is one sample of a rough lobe of the sighting before it */
};

/* Starts zeroed; the owner frees `items`. */
struct sightings {
    struct sighting *items;
    size_t count, capacity;
    float radiances[SQUARE_COUNT]; /* about those of the squares */
    bool is_found;
};

struct sighting_job {
    struct lighting_reader *reader; /* of the lighting that has the movers */
    const struct pixel_settings *settings;
    const struct lens *lens;
    uint32_t left, top;
};

/* False if memory runs out. */
bool sightings_find(struct sightings *sightings, const struct sighting_job *job);

/* The radiance that a ray finds at its hit, or in the sky, by the light of patches alone. */
vec3 sighting_patch_radiance(const struct lighting *lighting, const struct packet *packet,
                             int lane);
#endif
