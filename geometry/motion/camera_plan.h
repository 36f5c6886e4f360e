/* Which camera is used when. */
#ifndef GEOMETRY_MOTION_CAMERA_PLAN_H
#define GEOMETRY_MOTION_CAMERA_PLAN_H
#include "geometry/motion/movie.h"

struct camera_plan {
    struct camera_pose framing; /* set only if there are no cameras */
    uint32_t camera_count;
    const struct movie_object *cameras[]; /* the enabled ones with a time on stage, by first time */
};

/* For a movie that is otherwise finished. The caller frees it. NULL if memory runs out. */
struct camera_plan *camera_plan_create(const struct movie *movie);
/* The first frame at which none of the movie's cameras is present, or 0. */
uint32_t camera_plan_first_gap(const struct movie *movie);
#endif
