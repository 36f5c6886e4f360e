#include "geometry/import/assimp/fcurve.h"

#include <math.h>
#include <stdlib.h>

enum { HALVING_COUNT = 30 }; /* past the precision of the floats that the samples become */

struct fcurve *fcurve_create(size_t key_count) {
    struct fcurve *curve = calloc(1, sizeof *curve + key_count * sizeof *curve->keys);
    if (curve)
        curve->key_count = key_count;
    return curve;
}

bool fcurve_is_sound(const struct fcurve *curve) {
    for (size_t index = 0; index < curve->key_count; index++) {
        const struct fcurve_key *key = &curve->keys[index];
        if (!isfinite(key->point.seconds + key->point.value) ||
            (index > 0 && key->point.seconds < key[-1].point.seconds))
            return false;
    }
    return curve->key_count > 0;
}

const struct fcurve_key *fcurve_key_at(const struct fcurve *curve, double seconds, bool is_before) {
    size_t low = 0, high = curve->key_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        double own = curve->keys[middle].point.seconds;
        *((is_before ? own < seconds : own <= seconds) ? &low : &high) = middle;
    }
    return &curve->keys[low];
}

static double bezier(double start, double first, double second, double end, double share) {
    double rest = 1 - share;
    return rest * rest * (rest * start + 3 * share * first) +
           share * share * (3 * rest * second + share * end);
}

/* Time is a Bezier curve too, so the place along it is searched for. */
static double ease(const struct fcurve_key *key, double seconds) {
    struct fcurve_point start = key->point, end = key[1].point;
    const struct fcurve_point *handles = key->handles;
    double low = 0, high = 1;
    for (int step = 0; step < HALVING_COUNT; step++) {
        double share = (low + high) / 2;
        double own =
            bezier(start.seconds, handles[0].seconds, handles[1].seconds, end.seconds, share);
        *(own < seconds ? &low : &high) = share;
    }
    return bezier(start.value, handles[0].value, handles[1].value, end.value, (low + high) / 2);
}

double fcurve_value(const struct fcurve *curve, double seconds, bool is_before) {
    const struct fcurve_key *key = fcurve_key_at(curve, seconds, is_before);
    struct fcurve_point start = key->point;
    if (key == &curve->keys[curve->key_count - 1] || key->way == FCURVE_HOLD ||
        seconds < start.seconds ||
        (seconds == start.seconds && (is_before || key->way != FCURVE_JUMP)))
        return start.value;
    struct fcurve_point end = key[1].point;
    if (key->way == FCURVE_JUMP || seconds >= end.seconds)
        return end.value;
    if (key->way == FCURVE_BEZIER)
        return ease(key, seconds);
    return start.value +
           (end.value - start.value) * (seconds - start.seconds) / (end.seconds - start.seconds);
}
