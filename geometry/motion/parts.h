/* Objects that are parts of a model file: its surfaces, lamps and cameras. Each shares the motion
 * of the script's object, and adds that of its node. Moments are the world's. */
#ifndef GEOMETRY_MOTION_PARTS_H
#define GEOMETRY_MOTION_PARTS_H
#include "geometry/import/model/model.h"
#include "geometry/motion/motion.h"

/* All of these are for an object that has a part. */

/* From the part's own space to the file's. A lamp shines along +Z, as a script's does. */
struct transform parts_to_file(const struct movie_object *object, struct moment moment);
/* Whether the file shows it. */
bool parts_is_shown(const struct movie_object *object, struct moment moment);
/* Amends the pose that the script's object alone would give it. */
void parts_pose(const struct movie *movie, const struct movie_object *object, struct moment moment,
                struct object_pose *pose);
struct camera_pose parts_pose_camera(const struct movie *movie, const struct movie_object *object,
                                     struct moment moment);
/* As the function of struct shot. */
bool parts_pose_vertices(const struct movie *movie, const struct movie_object *object, double time,
                         const struct mesh *rest, struct mesh *posed, struct error *err);

/* Its flags of enum object_change, given those that the script causes. */
unsigned parts_changes(const struct movie_object *object, unsigned changes, struct period period);
/* Whether the file gives it light at any time, besides what its mesh has at rest. */
bool parts_may_emit(const struct movie_object *object);
/* Whether a camera cuts from one view to another within a short period. */
bool parts_cut(const struct movie_object *object, struct period period);
#endif
