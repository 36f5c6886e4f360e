/* The parts of the pixel at hand, or of a square of four, while its rays are traced. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_TALLY_H
#define RENDER_INTEGRATORS_TWO_PASS_TALLY_H
#include "radiosity/elements/shading.h"
#include "render/integrators/compositing/parts.h"

enum { TALLY_PIXEL_COUNT = 4 };

struct pixel_tally {
    struct light_parts sum;
    float weight;
};

struct parts_tally {
    struct light_parts *film_parts; /* NULL if they are not wanted, and then the rest is unused */
    float ray_weight;
    struct pixel_tally pixels[TALLY_PIXEL_COUNT];
};

static inline void tally_clear(struct parts_tally *tally) {
    if (!tally->film_parts)
        return;
    memset(tally->pixels, 0, sizeof tally->pixels);
    tally->ray_weight = 1;
}

static inline struct light_parts tally_mean(const struct parts_tally *tally, uint32_t pixel) {
    struct light_parts mean = {0};
    parts_add(&mean, &tally->pixels[pixel].sum, 1 / tally->pixels[pixel].weight);
    return mean;
}

/* Puts one of its pixels on the film. */
static inline void tally_store(const struct parts_tally *tally, uint32_t pixel, size_t film_index) {
    if (tally->film_parts)
        tally->film_parts[film_index] = tally_mean(tally, pixel);
}

static inline bool tally_is_hole(const struct parts_tally *tally, const struct scene *scene,
                                 const struct bsdf *bsdf, unsigned turns) {
    return tally->film_parts && parts_is_hole(scene, bsdf, turns);
}

/* A textured surface, or a hole's stand-in, as rays from the eye meet it. */
struct sighted_surface {
    const struct surface *surface;
    bool is_hole;
    vec3 weight;                 /* of all those rays */
    vec3 emission, reflectance;  /* the latter is diffuse */
    const struct shading *white; /* NULL if it reads no light */
};

/* Only for a hole, or for rays that have come straight. */
static inline void tally_surface(struct light_parts *sum, const struct sighted_surface *seen) {
    vec3 light = seen->white ? vec3_multiply(vec3_multiply(seen->weight, seen->reflectance),
                                             shading_on_bump(seen->white, seen->surface))
                             : vec3_all(0);
    if (seen->is_hole) {
        parts_add_hole(sum, seen->surface->bsdf, seen->weight);
        sum->caught += vec3_mean(light);
        return;
    }
    vec3 direct = color_share_apply(seen->white ? seen->white->direct_share : 0, light);
    sum->emission = vec3_add(sum->emission, vec3_multiply(seen->weight, seen->emission));
    sum->direct = vec3_add(sum->direct, direct);
    sum->indirect = vec3_add(sum->indirect, vec3_max(vec3_subtract(light, direct), vec3_all(0)));
}
#endif
