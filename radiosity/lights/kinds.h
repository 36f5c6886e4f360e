/* Which estimator carries an emitter's light. An emitter keeps its kind for the whole movie, or the
 * picture would pop where one estimator's error gave way to another's. */
#ifndef RADIOSITY_LIGHTS_KINDS_H
#define RADIOSITY_LIGHTS_KINDS_H
#include "geometry/scene/scene.h"

enum { EMITTER_OCTAVE_COUNT = 256 };

enum emitter_kind {
    EMITTER_SMALL, /* shadow rays, and photons by way of mirrors and glass */
    EMITTER_LARGE, /* shadow rays, and hemicubes by way of mirrors and glass */
    EMITTER_BROAD  /* hemicubes alone */
};

/* Starts zeroed; the owner frees `changing`. */
struct emitter_kinds {
    /* Emitters that never change count together with those of about their radiance. */
    uint8_t by_octave[EMITTER_OCTAVE_COUNT];
    /* Any other, or one with a map, goes by its own least size. Only those that are not small are
     * listed. */
    struct changing_emitter {
        const struct bsdf *bsdf;
        enum emitter_kind kind;
    } * changing;
    size_t changing_count, changing_capacity;
    bool has_broad;
};

/* The areas are of one side of all surfaces, and of those in view. False if memory runs out. */
bool emitter_kinds_find(struct emitter_kinds *kinds, const struct scene *scene, double surface_area,
                        double area_in_view);
/* For an instance's own BSDF that emits. */
enum emitter_kind emitter_kind_of(const struct emitter_kinds *kinds, const struct bsdf *bsdf);

static inline bool emitter_gives_light(const struct bsdf *bsdf) {
    return vec3_mean(bsdf->emission) > 0 && !bsdf->only_shows;
}
#endif
