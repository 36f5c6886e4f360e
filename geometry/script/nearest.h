/* Finds the known word that a mistyped one most likely meant. */
#ifndef GEOMETRY_SCRIPT_NEAREST_H
#define GEOMETRY_SCRIPT_NEAREST_H
#include "geometry/base/text.h"

enum { NEAREST_MAX_LENGTH = 64 };

struct nearest {
    struct span typed;
    size_t distance;                    /* that a candidate must beat */
    char hint[NEAREST_MAX_LENGTH + 32]; /* "; did you mean 'x'?", or empty if nothing is near */
};

struct nearest nearest_start(struct span typed);
/* Of equally near candidates the first is kept. */
void nearest_offer(struct nearest *nearest, const char *candidate);
/* The file that a missing one most likely meant, among those of its folder. A name typed without
 * its extension matches too. There is no hint for a file that exists. The result borrows the path.
 */
struct nearest nearest_file(const char *path);
#endif
