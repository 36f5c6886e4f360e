/* What a script says of fields, and of the text that is drawn over the picture. The movie's pool
 * holds the strings and the captions. */
#ifndef GEOMETRY_MOTION_ANNOTATIONS_H
#define GEOMETRY_MOTION_ANNOTATIONS_H
#include "geometry/mesh/colormap.h"
#include "geometry/motion/formula.h"

/* An object's `shade` and `legend`. */
struct shading {
    const char *field; /* NULL if it is not shaded */
    int component;
    enum colormap_name colormap;
    const char *legend; /* NULL for none; empty to take the field's name as its title */
    struct place place, legend_place;
};

struct caption {
    const char *text;
    struct number at[2]; /* rightward and upward, from 0 to 1 */
    const struct caption *earlier;
};
#endif
