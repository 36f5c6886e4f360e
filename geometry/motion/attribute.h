/* The table of numeric attributes, of objects and of the movie's air. Each is a run of channels. */
#ifndef GEOMETRY_MOTION_ATTRIBUTE_H
#define GEOMETRY_MOTION_ATTRIBUTE_H
#include "geometry/motion/formula.h"
#include "geometry/motion/moment.h"

enum attribute {
    ATTRIBUTE_AT,
    ATTRIBUTE_W, /* 0 at infinity, else 1: a position is stored divided by its W */
    ATTRIBUTE_ANGLE,
    ATTRIBUTE_AXIS, /* an angle, then its axis; each form of `angle` sets the other's angles to 0 */
    ATTRIBUTE_CENTER,
    ATTRIBUTE_SIZE,
    ATTRIBUTE_LOOKAT,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_ALPHA,
    ATTRIBUTE_TINT,
    ATTRIBUTE_MIRROR,
    ATTRIBUTE_ROUGH,
    ATTRIBUTE_GLASS,
    ATTRIBUTE_TRANSLUCENT,
    ATTRIBUTE_FILTER,
    ATTRIBUTE_METAL,
    ATTRIBUTE_IOR,
    ATTRIBUTE_CLEARCOAT,
    ATTRIBUTE_CLEARCOAT_ROUGH,
    ATTRIBUTE_SHEEN,
    ATTRIBUTE_SHEEN_ROUGH,
    ATTRIBUTE_ABSORB,
    ATTRIBUTE_ABSORB_DISTANCE,
    ATTRIBUTE_LIGHT,
    ATTRIBUTE_INTENSITY, /* a key puts its own into the light, so that the product blends */
    ATTRIBUTE_LIMIT,
    ATTRIBUTE_FADE,
    ATTRIBUTE_SOFTEN,
    ATTRIBUTE_SPOT,
    ATTRIBUTE_LENS,
    ATTRIBUTE_FOCAL_LENGTH, /* `lens` in millimetres */
    ATTRIBUTE_FOCUS,
    ATTRIBUTE_ORTHO,
    ATTRIBUTE_SHIFT,
    ATTRIBUTE_RATE, /* what these three change depends on the object's files */
    ATTRIBUTE_RANGE,
    ATTRIBUTE_RADIUS,
    ATTRIBUTE_SKY,
    ATTRIBUTE_SKY_ANGLE,
    ATTRIBUTE_FOG,
    ATTRIBUTE_EXPOSURE,
    ATTRIBUTE_COUNT
};

enum { ATTRIBUTE_MAX_WIDTH = 4, ATTRIBUTE_MAIN_PARTS = 3, ATTRIBUTE_PART_COUNT = 7 };

/* What an object takes from an earlier one that is its prototype. */
enum lending { LEND_NOTHING, LEND_PLAIN_VALUE, LEND_WITH_KEYS };

struct attribute_traits {
    const char *name;
    int width;       /* how many numbers */
    unsigned change; /* the enum object_change that it causes, or 0 */
    enum lending lending;
    unsigned kinds;          /* a bit for each enum object_kind on which it has an effect */
    double fallback;         /* where nothing sets it; -1 leaves the mesh's own, or means none */
    struct interval allowed; /* for each number */
};

struct attribute_part {
    enum attribute attribute;
    int component;
};

/* What one statement says of an attribute. */
struct attribute_value {
    struct number parts[ATTRIBUTE_PART_COUNT];
    unsigned given; /* a bit for each part */
};

const struct attribute_traits *attribute_traits(enum attribute attribute);
/* The parts of a value are the attribute's components and then those of its companion, the next
 * attribute: a colour's alpha, the axis form of angles, a layer's roughness, or a distance. */
struct attribute_part attribute_part(enum attribute attribute, int part);
/* How many of them an action or an interpolation drives. */
int attribute_part_count(enum attribute attribute);
#endif
