/* Rectangles about the places where bright feelers pass the planes of the largest walls. Many are
 * no true holes, and many overlap. */
#ifndef RADIOSITY_PATCHES_HOLES_H
#define RADIOSITY_PATCHES_HOLES_H
#include "radiosity/patches/feelers.h"

enum { MOST_WALLS = 48, MOST_HOLES_IN_WALL = 32, MOST_HOLES = MOST_WALLS * MOST_HOLES_IN_WALL };

/* Fills `holes`, which has room for MOST_HOLES. False if memory runs out. */
bool holes_find(const struct feeler_bundle *bundles, size_t bundle_count, struct opening *holes,
                size_t *count);
#endif
