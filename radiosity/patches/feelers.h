/* Rays from the still patches that lie indoors, which tell where light comes through the walls. */
#ifndef RADIOSITY_PATCHES_FEELERS_H
#define RADIOSITY_PATCHES_FEELERS_H
#include "radiosity/patches/patches.h"

enum { FEELERS_PER_BUNDLE = 4 * PACKET_SIZE };

/* It passes whatever lets light through, and ends on anything else that is still. */
struct feeler {
    vec3 origin, direction;
    float length;
    bool is_bright; /* it ends out of doors, or where lamps give far more than they do around its
                       origin */
};

/* From one patch. */
struct feeler_bundle {
    struct feeler feelers[FEELERS_PER_BUNDLE];
    struct plane plane; /* in scene space */
    float area;
    uint32_t bright_count;
};

/* With the light of the movie's start. The caller frees them. NULL if memory runs out. */
struct feeler_bundle *feelers_cast(const struct patch_set *set, const struct scene *scene,
                                   size_t *count);
#endif
