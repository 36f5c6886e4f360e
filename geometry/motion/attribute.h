/* The table of an object's numeric attributes. Each is a run of channels. */
#ifndef GEOMETRY_MOTION_ATTRIBUTE_H
#define GEOMETRY_MOTION_ATTRIBUTE_H
#include "geometry/motion/track.h"

enum attribute {
    ATTRIBUTE_AT,
    ATTRIBUTE_W, /* 0 at infinity, else 1: a position is stored divided by its W */
    ATTRIBUTE_ANGLE,
    ATTRIBUTE_SIZE,
    ATTRIBUTE_LOOKAT,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_ALPHA,
    ATTRIBUTE_MIRROR,
    ATTRIBUTE_ROUGH,
    ATTRIBUTE_GLASS,
    ATTRIBUTE_TRANSLUCENT,
    ATTRIBUTE_LIGHT, /* times its intensity */
    ATTRIBUTE_LENS,
    ATTRIBUTE_FILTER,
    ATTRIBUTE_LIMIT,
    ATTRIBUTE_FADE,
    ATTRIBUTE_SPOT,
    ATTRIBUTE_EDGE,
    ATTRIBUTE_FOCUS,
    ATTRIBUTE_COUNT
};

enum { ATTRIBUTE_MAX_WIDTH = 3 };

/* What an object takes from an earlier one that is its prototype. */
enum lending { LEND_NOTHING, LEND_PLAIN_VALUE, LEND_WITH_KEYS };

struct attribute_traits {
    const char *name;
    int width;       /* how many numbers */
    unsigned change; /* the enum object_change that it causes, or 0 */
    enum lending lending;
    unsigned kinds;          /* a bit for each enum object_kind on which it has an effect */
    double fallback;         /* where nothing sets it; -1 leaves the mesh's own */
    struct interval allowed; /* for each number */
};

const struct attribute_traits *attribute_traits(enum attribute attribute);
#endif
