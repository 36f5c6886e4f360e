/* How large patches should be. It is settled once, from the whole movie. */
#ifndef RADIOSITY_PATCHES_SIZING_H
#define RADIOSITY_PATCHES_SIZING_H
#include "radiosity/patches/crowd.h"

/* A place that needs smaller patches than the scene's area alone would give. */
struct focus {
    vec3 position;
    float patch_size;
};

struct sizing {
    float slender_size; /* the least `patch_size`, however little area the longest instance has */
    double area;        /* of one side of all instances */
    float patch_size;
    float smallest_size;    /* at any focus */
    vec3 *instance_scales;  /* the largest that each instance's axes reach */
    double *instance_areas; /* at those scales, when it was settled */
    /* How much wider each instance's patches have become, since another mesh took its place. */
    float *growths;
    double added_area; /* by those meshes */
    uint32_t patch_count;
    struct crowd_place *crowd; /* by instance */
    struct focus *foci;
    size_t focus_count, focus_capacity;
};

/* Aims at `patch_count` on each side of the surfaces. False if memory runs out. */
bool sizing_build(struct sizing *sizing, const struct scene *scene, uint32_t patch_count);
/* Takes in the rest meshes that reshaped instances now have, which may be of any size. */
void sizing_update(struct sizing *sizing, const struct scene *scene);
/* The factor on the width of patches that keeps their number, when this much area is added. */
float sizing_growth(const struct sizing *sizing, double added_area);
void sizing_clear(struct sizing *sizing);
/* For a part of a still instance that lies within `radius` of `position`. */
float sizing_at(const struct sizing *sizing, vec3 position, float radius);
/* The size of the grid that cuts this instance. */
float sizing_for_instance(const struct sizing *sizing, const struct scene *scene,
                          uint32_t instance_index);

/* Whether it is in a crowd and never comes close. */
static inline bool sizing_is_coarse(const struct sizing *sizing, uint32_t instance_index) {
    return sizing->crowd[instance_index].patch_size > 0;
}
#endif
