/* How finely light is worked out. Every error that these leave shrinks as they are raised. */
#ifndef RADIOSITY_BASE_SETTINGS_H
#define RADIOSITY_BASE_SETTINGS_H
#include <stdbool.h>
#include <stdint.h>

struct shadow_settings {
    uint32_t probe_ray_count; /* to find out whether a lamp is partly hidden */
    uint32_t most_ray_count;  /* to measure how much of it; 0 takes the probes as the measure */
    uint32_t most_lamp_count; /* more lamps than this are taken in clusters */
};

struct gather_settings {
    uint32_t first_level, last_level; /* a hemicube of level n has 128 * 4^n cells */
    float noise_fraction;             /* cells are divided until the estimate is this good */
    struct shadow_settings virtual_light_shadows;
};

/* Sizes are those of an element's cell, in pixels. */
struct detail_settings {
    float coarsest_pixels, finest_pixels;
    float lenient_pixels; /* cells this small may err twice as much */
    float error_fraction; /* of interpolation, above which the next finer cells take over */
};

/* Direct light comes straight from a lamp, an emitter or the sky. */
enum light_kind { LIGHT_ALL, LIGHT_DIRECT, LIGHT_BOUNCED };

struct lighting_settings {
    enum light_kind light;
    bool tells_direct;    /* each light says how much of it is direct */
    bool ignores_bending; /* shadow rays cross any glass, so a lamp in a globe needs no photons */
    uint32_t patch_count; /* aimed at, on each side of the surfaces of a plain scene */
    uint32_t patch_level; /* of a patch's hemicube */
    double residual_fraction;
    struct gather_settings quick_gather, careful_gather, change_gather, probe_gather;
    float careful_pixels;  /* cells larger than this show their noise as blotches, and gather
                              carefully */
    float smoothed_pixels; /* cells larger than this share their light with their neighbours */
    struct shadow_settings patch_shadows, element_shadows, pixel_shadows, probe_shadows;
    struct detail_settings gathered_detail, direct_detail;
    struct detail_settings
        moving_detail; /* of gathered light on what moves, which no later frame can use */
    struct detail_settings change_detail; /* of what movers do to the still set's gathered light */
    uint32_t photon_count;                /* the most that start */
    struct detail_settings caustic_detail;
    float micropolygon_pixels; /* the largest cells of micropolygons */
};
#endif
