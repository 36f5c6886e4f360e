/* Parts of a mesh's triangles, in its local space, while they are being cut into patches. */
#ifndef RADIOSITY_PATCHES_PIECES_H
#define RADIOSITY_PATCHES_PIECES_H
#include <stddef.h>
#include <stdint.h>

#include "geometry/base/vector.h"

struct piece {
    vec3 corners[3];
    uint32_t triangle; /* that it was cut from */
};

/* Starts zeroed; the owner frees `items`. */
struct pieces {
    struct piece *items;
    size_t count, capacity;
};

/* Points with dot(normal, point) > level are above it. */
struct plane {
    vec3 normal;
    float level;
};

struct pieces_summary {
    vec3 lower, upper;
    vec3 area_vector; /* the sum of area times front normal */
    float area;
};

struct piece_point {
    vec3 position;
    uint32_t triangle;
};

enum { PIECES_POINT_COUNT = 16 };

bool pieces_add(struct pieces *pieces, struct piece piece);
/* Adds the parts below the plane to halves[0] and the rest to halves[1]. False if memory runs out.
 */
bool pieces_split(const struct pieces *pieces, struct plane plane, struct pieces halves[2]);
/* Measured after each axis is multiplied by `scale`; the bounds are not. */
struct pieces_summary pieces_summarize(const struct pieces *pieces, vec3 scale);
/* Points that each stand for an equal share of the area. Neighbours in the list are near each
 * other, so every second one is still well spread. There must be a piece. */
void pieces_spread_points(const struct pieces *pieces, vec3 scale,
                          struct piece_point points[PIECES_POINT_COUNT]);
#endif
