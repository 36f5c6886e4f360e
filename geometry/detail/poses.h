/* The poses by which the detail of a deforming object is judged. */
#ifndef GEOMETRY_DETAIL_POSES_H
#define GEOMETRY_DETAIL_POSES_H
#include "geometry/scene/shape.h"

/* Enough to catch the extremes of a gait, and few enough to pose a large mesh at each. */
enum { MOST_JUDGED_POSES = 48 };

static inline uint32_t poses_count(const struct shot *shot) {
    return shot->frame_count < MOST_JUDGED_POSES ? shot->frame_count : MOST_JUDGED_POSES;
}

/* In a long shot they step by the golden ratio, so that no cycle shows them all the same pose. */
static inline double poses_time(const struct shot *shot, uint32_t index) {
    uint32_t last = shot->frame_count - 1,
             spread = index == 1 ? last : (uint32_t)((uint64_t)(index * 0x9e3779b9u) * last >> 32);
    return shot->frame_time(shot->source, 1 + (last < MOST_JUDGED_POSES ? index : spread));
}
#endif
