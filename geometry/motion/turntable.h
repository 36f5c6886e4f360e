/* One turn of the view about an upright axis, over the frames of the movie, which then loops. */
#ifndef GEOMETRY_MOTION_TURNTABLE_H
#define GEOMETRY_MOTION_TURNTABLE_H
#include "geometry/motion/movie.h"

struct turntable {
    double period; /* 0 if the view does not turn */
    double center[3];
};

/* What the camera in use looks at, or else the middle of the scene. The change flags must be set.
 */
void turntable_find_center(const struct movie *movie, double center[3]);
/* These take a point and a camera to where they are at that time. */
void turntable_carry_point(const struct movie *movie, double time, double point[3]);
struct camera_pose turntable_carry_camera(const struct movie *movie, double time,
                                          struct camera_pose pose);
#endif
