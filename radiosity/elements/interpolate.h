/* Irradiance at a point of the picture, blended from the elements around it.
 *
 * It goes from coarse cells to fine. Each level keeps the share that it can interpolate well and
 * hands on the rest, and every share is continuous in position and footprint: so there are no
 * seams, and nothing pops as the camera nears. Shadows too sharp for the finest cells are traced
 * here. */
#ifndef RADIOSITY_ELEMENTS_INTERPOLATE_H
#define RADIOSITY_ELEMENTS_INTERPOLATE_H
#include "radiosity/elements/incoming.h"
#include "radiosity/elements/state.h"
#include "radiosity/elements/supply.h"

struct receiver {
    const struct surface *surface;
    float footprint; /* the width of a pixel there */
    /* Points of the surface across the pixel, from which its own shadow rays start. */
    const vec3 *points;
    uint32_t point_count; /* 1 to PACKET_SIZE */
    float importance;     /* its share of the pixel */
    uint32_t seed;
    bool may_shift; /* the light of a point up to a pixel away will do */
    const vec3
        *corners;   /* NULL, or those of the pixel, between which more such points may be taken */
    bool is_behind; /* the side of a translucent surface that is not seen */
};

struct shading {
    vec3 light;
    struct incoming incoming;
    float
        smooth_pixels; /* the smallest cell that had a part in it; 0 if it traced its own shadows */
    color_share direct_share; /* if the settings ask */
};

static inline bool surface_wants_beam(const struct surface *surface) {
    return !surface->bsdf->plain->is_matte || surface->bsdf->plain->variations & VARIES_NORMAL;
}

/* The surface must have no bumps. */
struct shading interpolate_irradiance(struct lighting_reader *reader,
                                      const struct receiver *receiver);

/* The same by kind, for a caller that takes each from its own source. */
struct supplies {
    struct supply lamps; /* with their photons */
    struct supply gathered;
    float smooth_pixels;
};

struct supplies interpolate_supplies(struct lighting_reader *reader,
                                     const struct receiver *receiver, bool wants_gathered);
struct shading interpolate_finish(const struct lighting *lighting, const struct surface *surface,
                                  const struct supplies *supplies);
#endif
