/* Gloss is the light of lobes that are too narrow for the elements and too rough or faint for a
 * frustum. A pixel has it as a sharp albedo times a smooth radiance. While a tile is drawn, each
 * pixel only sums the albedo, and notes the points from which the radiance is to be found. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_GLOSS_POINTS_H
#define RENDER_INTEGRATORS_TWO_PASS_GLOSS_POINTS_H
#include "geometry/scene/surface.h"

/* The second layer is for a clear coat, or for the reflection from glass. */
enum {
    GLOSS_LAYER_COUNT = 2,
    GLOSS_MOST_POINTS = 16,
    GLOSS_TILE_SIZE = 16,
    GLOSS_TILE_AREA = GLOSS_TILE_SIZE * GLOSS_TILE_SIZE
};

/* How a pixel sees a point. */
struct sight {
    vec3 direction;
    vec3 weight;       /* of the point's light in the pixel */
    vec3 absorption;   /* of the medium in front of it */
    float path_length; /* from the eye */
    float width;       /* of the pixel's cone there */
    bool fills_pixel;  /* its plane does, so rays may start anywhere in the pixel */
    bool is_flat;      /* the same behind glass or in a mirror, where they may not be lifted */
    bool is_timed;     /* its rays spread over the shutter */
};

/* Where a path went through frosted glass, and the width there of the lobe whose shadow rays did
 * too. Those have the light of the small lamps close by. The width is 0 if there is no such place.
 */
struct frost {
    vec3 position;
    float lobe_width;
};

struct glossy_point {
    struct surface surface; /* with the plain BSDF */
    struct sight sight;
    struct microfacet boundary; /* widened by what the pixel spans */
    float albedo;               /* the mean channel of the boundary's */
    float share;                /* the same of what it adds to the pixel's */
    struct frost frost;
    bool refracts;
    bool is_smooth; /* before it was widened */
    bool is_kernel;
};

struct gloss_pixel {
    vec3 albedo;
    uint32_t point_count;
    struct glossy_point points[GLOSS_MOST_POINTS];
};

/* A pixel's layers lie side by side. */
struct gloss_tile {
    struct gloss_pixel pixels[GLOSS_TILE_AREA][GLOSS_LAYER_COUNT];
};

/* What a pixel's samples of one layer have found, as radiance. */
struct gloss_sums {
    vec3 light;         /* each ray's, times its weight */
    float weight;       /* 1 on average */
    float square;       /* of the mean channel, times the weight */
    float glint_square; /* the same of what lamps gave at its hits */
    float sharpness;    /* the whole path's length over that beyond the point, times the weight */
    uint32_t ray_count;
};

static inline void gloss_clear(struct gloss_pixel layers[GLOSS_LAYER_COUNT]) {
    for (int layer = 0; layer < GLOSS_LAYER_COUNT; layer++) {
        layers[layer].albedo = vec3_all(0);
        layers[layer].point_count = 0;
    }
}

static inline void gloss_scale(struct gloss_pixel layers[GLOSS_LAYER_COUNT], float factor) {
    for (int layer = 0; layer < GLOSS_LAYER_COUNT; layer++)
        layers[layer].albedo = vec3_scale(layers[layer].albedo, factor);
}

/* The same, also against the points that are yet to be added. */
static inline void gloss_reweigh(struct gloss_pixel layers[GLOSS_LAYER_COUNT], float factor) {
    gloss_scale(layers, factor);
    for (int layer = 0; layer < GLOSS_LAYER_COUNT; layer++)
        for (uint32_t index = 0; index < layers[layer].point_count; index++)
            layers[layer].points[index].share *= factor;
}

/* Adds a share of a reflection, a refraction or a clear coat. Returns the point that stands for
 * it, or NULL. */
const struct glossy_point *gloss_add(struct gloss_pixel layers[GLOSS_LAYER_COUNT],
                                     const struct scene *scene, const struct surface *surface,
                                     const struct sight *sight, const struct lobes *lobes,
                                     enum lobe lobe, float share);
/* The sum of the shares of its points. */
float gloss_total_share(const struct gloss_pixel *pixel);
/* Where the rays of a point start, and the direction in which the eye's arrives there. `place` says
 * where in the pixel. */
vec3 glossy_point_origin(const struct glossy_point *point, struct square_point place,
                         vec3 *direction);
/* The angle over which its rays spread, as the alpha of a reflection that does the same. */
float glossy_point_spread(const struct glossy_point *point);

/* Replaces its lobe by a white one about `direction`, which has the peak of a mirror's of this
 * alpha, and no tails. */
void glossy_point_become_kernel(struct glossy_point *point, vec3 direction, float alpha);

/* The face's normal, on the side to which its rays leave. */
static inline vec3 glossy_point_side(const struct glossy_point *point) {
    return point->refracts ? vec3_negate(point->surface.normal) : point->surface.normal;
}

/* As lobes_evaluate, for an `out` on that side. */
struct lobe_value glossy_point_evaluate(const struct glossy_point *point, vec3 direction, vec3 out);

static inline bool glossy_point_bends(const struct glossy_point *point) {
    return point->refracts && !point->boundary.is_thin;
}

/* Inside solid glass, its far side hides the lamps from shadow rays, unless they are within. */
static inline bool glossy_point_samples_lamps(const struct glossy_point *point) {
    const struct surface *surface = &point->surface;
    return !bsdf_is_solid(surface->bsdf) || surface->bsdf->is_pane ||
           point->refracts == surface->is_back ||
           (surface->bsdf->plain->may_hold_lamps && surface->bsdf->roughness > 0);
}
#endif
