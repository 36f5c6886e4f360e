/* A function curve: one number that changes with time, as FBX and Collada key it. */
#ifndef GEOMETRY_IMPORT_ASSIMP_FCURVE_H
#define GEOMETRY_IMPORT_ASSIMP_FCURVE_H
#include <stdbool.h>
#include <stddef.h>

enum fcurve_way { FCURVE_LINE, FCURVE_HOLD, FCURVE_JUMP /* at once to the next */, FCURVE_BEZIER };

struct fcurve_point {
    double seconds, value;
};

struct fcurve_key {
    struct fcurve_point point;
    enum fcurve_way way;            /* to the next key */
    struct fcurve_point handles[2]; /* of a Bezier curve: this key's, and the next one's */
};

/* At least one key, all finite, and their times never falling. */
struct fcurve {
    size_t key_count;
    struct fcurve_key keys[];
};

/* Its keys are zeroed. NULL if memory runs out. */
struct fcurve *fcurve_create(size_t key_count);
#define FCURVE_UNSOUND "a curve has keys that are out of order, or not finite"
bool fcurve_is_sound(const struct fcurve *curve);
/* The key whose stretch holds the time, or else the nearest. Where the curve jumps, `is_before`
 * chooses the side. */
const struct fcurve_key *fcurve_key_at(const struct fcurve *curve, double seconds, bool is_before);
double fcurve_value(const struct fcurve *curve, double seconds, bool is_before);
#endif
