/* Where an object stands in the world and which way it faces. Moments are the world's. */
#ifndef GEOMETRY_MOTION_PLACEMENT_H
#define GEOMETRY_MOTION_PLACEMENT_H
#include "geometry/motion/motion.h"

/* The point about which the object turns. Of a point at infinity, its unit direction. */
void placement_pivot(const struct movie *movie, const struct movie_object *object,
                     struct moment moment, double pivot[3]);
/* Parent · Translate · Aim · Rotate · Scale, the last three about the centre. An object that aims
 * does so in the world, and keeps only its parent's scale. A camera looks along its -Z and is never
 * scaled. This is what a child moves with, so it leaves out `up`. */
struct transform placement_at(const struct movie *movie, const struct movie_object *object,
                              struct moment moment);
/* The same with `up`: from the coordinates of the object's file. */
struct transform placement_of_file(const struct movie *movie, const struct movie_object *object,
                                   struct moment moment);
/* From those of its mesh, or of whatever other part of the file it is. */
struct transform placement_of_mesh(const struct movie *movie, const struct movie_object *object,
                                   struct moment moment);
bool placement_is_aimed(const struct movie_object *object);
#endif
