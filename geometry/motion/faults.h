/* Formulae that give no finite number, and values that pass a limit, at some time. */
#ifndef GEOMETRY_MOTION_FAULTS_H
#define GEOMETRY_MOTION_FAULTS_H
#include "geometry/base/messages.h"
#include "geometry/motion/movie.h"

/* Looks at every frame, or only at `*time` if that is not NULL. Adds an error with its line for
 * each clock and object that has a fault, up to MESSAGES_MAX_ERRORS. True if none has. */
bool faults_find(const struct movie *movie, const double *time, struct messages *messages);
#endif
