/* What every integrator is asked. */
#ifndef RENDER_INTEGRATORS_OPTIONS_H
#define RENDER_INTEGRATORS_OPTIONS_H

#include <stddef.h>

#include "geometry/base/error.h"
#include "geometry/base/vector.h"
#include "radiosity/base/statistics.h"
#include "radiosity/base/team.h"

enum quality { QUALITY_DRAFT, QUALITY_GOOD, QUALITY_FINAL };

enum level { LEVEL_TWO_PASS, LEVEL_WIRE, LEVEL_FLAT, LEVEL_DIRECT, LEVEL_RADIOSITY, LEVEL_PATH };
enum show {
    SHOW_PICTURE,
    SHOW_PATCHES,
    SHOW_ELEMENTS,
    SHOW_DIRECT,
    SHOW_INDIRECT,
    SHOW_IRRADIANCE
};

static inline bool show_is_radiance(enum show show) {
    return show == SHOW_PICTURE || show == SHOW_DIRECT || show == SHOW_INDIRECT;
}

struct lighting;

/* Somewhere to keep pass one between runs. A zeroed one keeps nothing. */
struct lighting_store {
    void *context;
    /* Stands in for lighting_update. */
    bool (*update)(void *context, struct lighting *lighting, double time, size_t pixel_count,
                   struct statistics *statistics, struct error *err);
    void (*keep)(void *context, double time); /* after a frame is drawn */
};

struct renderer_options {
    enum quality quality;
    enum level level;
    enum show show;
    uint32_t path_sample_count; /* for each pixel at LEVEL_PATH; 0 leaves it to the quality */
    size_t memory_bytes;        /* the cap on what is remembered between frames */
    struct lighting_store store;
    struct team cutters; /* all create their renderers at once, and share the cutting of patches */
    unsigned passes;     /* a bit for each enum pass */
    bool has_straight_alpha; /* the frames are for a file that is not premultiplied */
};

struct probe {
    double position[3];
    double normal[3]; /* any length but zero */
    vec3 irradiance;  /* the result */
};

#endif
