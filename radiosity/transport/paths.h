/* The one rule for which estimator counts a path that ends on a lamp.
 *
 * Shadow rays follow light through see-through surfaces and off one flat mirror. A ray that starts
 * where they do must not count a lamp again until it has gone some other way. */
#ifndef RADIOSITY_TRANSPORT_PATHS_H
#define RADIOSITY_TRANSPORT_PATHS_H

#include "geometry/scene/rays.h"

enum lamp_path { PATH_STRAIGHT, PATH_MIRRORED, PATH_SEES_LAMPS };

/* For a path that goes on from the surface by a specular lobe. */
enum lamp_path lamp_path_extend(const struct scene *scene, enum lamp_path path,
                                const struct surface *surface, enum lobe lobe);

/* A way on as pass one takes it, among the specular lobes that bsdf_fold  leaves. The rest is as
 * for lobes_pick. */
enum lobe path_pick_specular(const struct surface *surface, vec3 direction,
                             struct square_point point, float choice, struct lobe_sample *sample);

/* The same for a photon that comes straight from a virtual light. It leaves what passes straight
 * through to the shadow rays. */
enum lobe path_pick_turned(const struct surface *surface, vec3 direction, struct square_point point,
                           float choice, struct lobe_sample *sample);

/* The same for one from a lamp, or one that lands on a coat. It takes coats and rough metal too. */
enum lobe path_pick_thrown(const struct surface *surface, vec3 direction, struct square_point point,
                           float choice, struct lobe_sample *sample);

#endif
