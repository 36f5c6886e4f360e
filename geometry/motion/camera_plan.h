/* Which camera is used when. */
#ifndef GEOMETRY_MOTION_CAMERA_PLAN_H
#define GEOMETRY_MOTION_CAMERA_PLAN_H
#include "geometry/motion/moment.h"
#include "geometry/motion/movie.h"
#include "geometry/motion/turntable.h"

struct camera_plan {
    struct camera_pose still; /* the view if there are no cameras */
    struct turntable turntable;
    uint32_t camera_count;
    const struct movie_object *cameras[]; /* the enabled ones with a time on stage, by first time */
};

/* For a movie whose objects are all read. It holds no file's camera, but has room for one. With
 * `view`, which it borrows, that is the only camera. The caller frees it. NULL if memory runs out.
 */
struct camera_plan *camera_plan_create(const struct movie *movie, const struct movie_object *view);
/* Where the camera in use stands. */
void camera_plan_viewer(const struct movie *movie, struct moment moment, double position[3]);
/* The first frame at which none of the movie's cameras is present, or 0. */
uint32_t camera_plan_first_gap(const struct movie *movie);
#endif
