/* Pass one as the elements read it and add to it. radiosity/lighting.h keeps it up to date. */
#ifndef RADIOSITY_ELEMENTS_STATE_H
#define RADIOSITY_ELEMENTS_STATE_H

#include "radiosity/base/statistics.h"
#include "radiosity/elements/cell.h"
#include "radiosity/elements/crowd_points.h"
#include "radiosity/elements/micropolygon_table.h"
#include "radiosity/elements/store.h"
#include "radiosity/solve/guide.h"
#include "radiosity/solve/sources.h"

struct lighting {
    const struct scene *scene;
    struct lighting_settings settings;
    struct viewing viewing; /* of all frames, so that light never depends on which is drawn */
    size_t memory_bytes;
    bool changes_over_time;  /* in anything but the camera */
    bool uses_micropolygons; /* there are several frames, and all have the same light */
    uint32_t shape_version, light_version; /* of the scene, when last solved */
    uint32_t factors_version;              /* the shape for which they were made */
    bool gathers_nothing; /* only direct light is wanted, and all of it is from lamps */
    struct patch_set *patches;
    struct team team;
    struct form_factors factors;
    struct sources sources;
    struct solution solution;
    struct guide_lobes *guide_lobes; /* by patch */
    struct memo_budget budget;
    struct element_store elements;
    struct micropolygon_table micropolygons;
    struct crowd_store crowd;
};

/* One thread's access to the lighting during a frame, and what it spent. Starts zeroed but for the
 * lighting. */
struct lighting_reader {
    struct lighting *lighting;
    struct statistics statistics; /* its seconds are the thread's own */
    size_t added_count;
    bool is_out_of_memory;
    struct cell cells[KEPT_CELL_COUNT];
};

static inline float mean_irradiance(color4 radiance) {
    return vec3_mean(irradiance_from_radiance(color4_to_vec3(radiance)));
}

/* Fog glows by itself, so it counts as direct light. */
static inline vec3 lighting_fog_color(const struct lighting *lighting) {
    return lighting->settings.light == LIGHT_BOUNCED ? vec3_all(0) : lighting->scene->fog_color;
}

/* The mean radiance that arrives at the patch under a surface point, lamps aside. */
static inline vec3 lighting_ambient(const struct lighting *lighting,
                                    const struct surface *surface) {
    return color4_to_vec3(
        lighting->solution
            .gathered[patch_set_find_surface(lighting->patches, lighting->scene, surface)]);
}

#endif
