/* An object whose mesh comes from a sequence of files, is shaded by a field, or has tubes. */
#ifndef GEOMETRY_MOTION_SIMULATION_H
#define GEOMETRY_MOTION_SIMULATION_H
#include "geometry/import/sequence/sequence.h"
#include "geometry/motion/motion.h"

struct simulation {
    struct sequence *sequence; /* owned by the first of the objects that share it */
    bool owns_sequence;
    struct colormap colormap;
    uint32_t own_step;              /* that of the movie's mesh */
    struct texture_store *textures; /* that mesh's */
    double rest_radius;             /* the largest in the movie */
};

void simulation_destroy(struct simulation *simulation); /* accepts NULL */

/* All of these are for an object that has one. Times are the world's. */

/* Once the object's other changes are found: adds its own, and makes its mesh as the script has
 * it. */
bool simulation_settle(struct movie *movie, struct movie_object *object, struct error *err);
/* Of all its steps, in the coordinates of its files. */
struct interval simulation_bounds(const struct movie_object *object, int axis);
/* The values at the two ends of its colormap; `low` may be the greater. */
struct interval simulation_range(const struct movie *movie, const struct movie_object *object,
                                 double time);

/* As the functions of struct shot. */
uint32_t simulation_rest_number(const struct movie *movie, const struct movie_object *object,
                                double time);
struct mesh *simulation_make_rest_mesh(const struct movie *movie, const struct movie_object *object,
                                       uint32_t number, struct error *err);
bool simulation_pose(const struct movie *movie, const struct movie_object *object, double time,
                     struct mesh *posed, struct error *err);
#endif
