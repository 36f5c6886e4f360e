/* How texture space lies on a surface, so that text can keep the shape of its letters. */
#ifndef GEOMETRY_MOTION_STRETCH_H
#define GEOMETRY_MOTION_STRETCH_H
#include "geometry/motion/movie.h"

/* Sets the `text_stretch` of the objects that have text. It holds for the whole movie, so that the
 * text sticks. */
void stretch_measure(struct movie *movie);
#endif
