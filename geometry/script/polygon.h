/* A polygon that is written out in a script. */
#ifndef GEOMETRY_SCRIPT_POLYGON_H
#define GEOMETRY_SCRIPT_POLYGON_H
#include "geometry/base/messages.h"
#include "geometry/mesh/mesh.h"

enum polygon_part { POLYGON_POINTS, POLYGON_COLORS, POLYGON_NORMALS, POLYGON_PART_COUNT };

struct polygon {
    uint32_t object_index; /* of the one that may change it */
    bool is_spoilt;        /* one of its lines had an error, so it is not to be built */
    struct {
        const double *triples; /* borrowed */
        size_t count;
        struct place place; /* of the points, at first that of the object */
    } parts[POLYGON_PART_COUNT];
};

/* On failure fills err and returns NULL. */
struct mesh *polygon_build(const struct polygon *polygon, struct messages *messages,
                           struct error *err);
#endif
