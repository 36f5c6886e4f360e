/* Finds the crowd: instances that are small in the picture, in a shot that has many such. Like the
 * leaves of a thicket (charts.h), they are lit together and coarsely. It is settled once, from the
 * whole movie. */
#ifndef RADIOSITY_PATCHES_CROWD_H
#define RADIOSITY_PATCHES_CROWD_H
#include "geometry/scene/scene.h"

struct crowd_place {
    float view_height; /* of the picture at the instance, when the camera is nearest */
    bool is_member;
    bool has_crowded_patches; /* it is one, or has a thicket; set when it is cut */
    float patch_size;         /* 0 unless it is a member that never comes close */
    uint32_t original; /* the first instance whose patches it can copy; its own index if none */
};

/* A place for each instance, for the caller to free. `scales` are the largest that each reaches,
 * and no patch gets wider than `most_size`. NULL if memory runs out. */
struct crowd_place *crowd_find(const struct scene *scene, const vec3 *scales, uint32_t patch_count,
                               float most_size);

struct crowd_triangles {
    uint64_t still_count, moving_count;
};

struct crowd_triangles crowd_count_triangles(const struct scene *scene);
#endif
