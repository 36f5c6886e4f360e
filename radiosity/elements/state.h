/* Pass one as the elements read it and add to it. radiosity/lighting.h keeps it up to date. */
#ifndef RADIOSITY_ELEMENTS_STATE_H
#define RADIOSITY_ELEMENTS_STATE_H

#include "geometry/scene/mover_bounds.h"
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
    struct detail_settings moving_detail, change_detail; /* as suits the picture */
    struct lighting_settings full_size; /* the settings, for a picture that is no thumbnail */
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
    float opening_radiances[MOST_OPENINGS];
    struct guide_lobes *guide_lobes; /* by patch */
    struct memo_budget budget;
    struct element_store elements;
    struct micropolygon_table micropolygons;
    struct crowd_store crowd;
    /* If movers change little of it, the light of the still set is kept apart (change.h). */
    struct lighting *still;
    struct scene *still_scene;
    struct mover_bounds movers;
    bool is_of_still_set; /* it then borrows the patches of the lighting that it serves */
};

/* One thread's access to the lighting during a frame, and what it spent. Starts zeroed but for the
 * lighting. */
struct lighting_reader {
    struct lighting *lighting;
    struct statistics statistics; /* its seconds are the thread's own */
    bool is_out_of_memory;
    /* The second of each is for the still set. */
    size_t added_counts[2];
    struct cell cells[2][KEPT_CELL_COUNT];
};

static inline bool lighting_has_still_set(const struct lighting *lighting) {
    return lighting->still && lighting->still->light_version;
}

/* NULL if memory runs out. */
static inline struct element *reader_get_element(struct lighting_reader *reader,
                                                 const struct element_name *name) {
    struct lighting *lighting = reader->lighting;
    struct element *element = element_store_get(&lighting->elements, name,
                                                &reader->added_counts[lighting->is_of_still_set]);
    reader->is_out_of_memory |= !element;
    return element;
}

/* When its work is done, one reader at a time. */
static inline void reader_report_elements(const struct lighting_reader *reader) {
    struct lighting *lighting = reader->lighting;
    lighting->elements.element_count += reader->added_counts[lighting->is_of_still_set];
    if (lighting->still)
        lighting->still->elements.element_count += reader->added_counts[1];
}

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
