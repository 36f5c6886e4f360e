/* Pass one, kept up with the scene. Each stage is redone only when what it is made from has
 * changed: nothing for a moving camera, no hemicube rays for a change of colour or light, and for a
 * moving instance its own hemicubes and those cells of the others that pass near it. */
#ifndef RADIOSITY_LIGHTING_H
#define RADIOSITY_LIGHTING_H
#include "radiosity/base/statistics.h"
#include "radiosity/elements/cell.h"
#include "radiosity/elements/guide.h"
#include "radiosity/elements/micropolygon_table.h"
#include "radiosity/elements/store.h"
#include "radiosity/solve/sources.h"

struct lighting {
    const struct scene *scene;
    struct lighting_settings settings;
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

/* Borrows the scene, which must show the movie's start. On failure fills err and returns NULL. */
struct lighting *lighting_create(const struct scene *scene, struct lighting_settings settings,
                                 size_t memory_bytes, struct error *err);
void lighting_destroy(struct lighting *lighting); /* accepts NULL */
/* Call after each scene_set_time, before any reader starts. */
bool lighting_update(struct lighting *lighting, size_t pixel_count, struct statistics *statistics,
                     struct error *err);
/* From now on, every member must update at once, for the same time. */
void lighting_set_team(struct lighting *lighting, struct team team);
/* Takes arrays that were filled from elsewhere as the solution for the scene as it now stands.
 * False if memory runs out. */
bool lighting_accept_solution(struct lighting *lighting);
/* Call after an update, before any probe. */
bool lighting_prepare_probes(struct lighting *lighting, struct error *err);
/* The whole irradiance at any point, with the care that a measurement deserves. */
vec3 lighting_probe(struct lighting_reader *reader, vec3 position, vec3 normal);

static inline bool lighting_is_current(const struct lighting *lighting) {
    return lighting->light_version == lighting->scene->light_version;
}

static inline float mean_irradiance(color4 radiance) {
    return vec3_mean(irradiance_from_radiance(color4_to_vec3(radiance)));
}

/* The mean radiance that arrives at the patch under a surface point, lamps aside. */
static inline vec3 lighting_ambient(const struct lighting *lighting,
                                    const struct surface *surface) {
    return color4_to_vec3(
        lighting->solution
            .gathered[patch_set_find_surface(lighting->patches, lighting->scene, surface)]);
}
#endif
