/* Shares gloss between neighbouring pixels. A lobe blurs what it shows over several pixels, so
 * their rays sample one and the same image, and pooling them removes grain but no detail. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_GLOSS_FILTER_H
#define RENDER_INTEGRATORS_TWO_PASS_GLOSS_FILTER_H
#include "render/film/film.h"

/* What a pixel knows of one layer, besides its light. All zero if it has none. */
struct gloss_guide {
    float variances[2]; /* of the filter, across and down, in square pixels */
    vec3 direction;     /* of the middle of its lobe */
    float reach;        /* a neighbour whose direction is further off shows something else */
    vec3 position, normal;
    float width; /* of the pixel there */
    float alpha;
    vec3 albedo;
    float sharp_share; /* of its highlights, which is left out of its light */
    float sharp_part;  /* what that came to, against all of its gloss */
};

struct gloss_light {
    vec3 sum; /* the radiance times the weight */
    float weight;
    float variance; /* of the radiance's mean channel */
};

/* Channels of the film. */
struct gloss_layer {
    struct gloss_guide *guides;
    struct gloss_light *lights;
};

/* Filters the layer's light, and adds it to the picture. False if memory runs out. */
bool gloss_filter(const struct gloss_layer *layer, struct film *film, struct region region);

/* In pixels: the sum of its strides. So far inside the region, the result is that of the whole
 * film. */
enum { GLOSS_FILTER_REACH = 16 };
#endif
