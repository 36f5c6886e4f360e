#include "geometry/texture/checker.h"

/* Over any wider box the mean is under a thousandth. */
#define WIDEST_BOX 1024.0f

static float fraction_of(float value) {
    return value - floorf(value);
}

/* The integral of a wave that is 1 in the first half of each unit and -1 in the second. */
static float wave_integral(float place) {
    return 0.5f - fabsf(fraction_of(place) - 0.5f);
}

/* The wave's mean over a box. One narrower than half a unit holds at most one edge, and measuring
 * from that edge avoids the difference of two nearly equal integrals. */
static float wave_mean(float place, float width) {
    if (!(width < WIDEST_BOX) || !isfinite(place))
        return 0;
    place = fraction_of(place);
    if (width >= 0.5f)
        return (wave_integral(place + width / 2) - wave_integral(place - width / 2)) / width;
    float inside = 0.25f - fabsf(fraction_of(place + 0.25f) - 0.5f);
    return float_clamp(2 * inside / float_max(width, 1e-30f), -1, 1);
}

/* The checker is the product of two waves, so its mean over an upright box is the product of their
 * means. The box has the footprint's second moment along each axis. */
float checker_filter(const struct footprint *footprint) {
    float product = 1;
    for (int axis = 0; axis < 2; axis++) {
        float first = footprint->sides[0][axis], second = footprint->sides[1][axis];
        product *= wave_mean(footprint->center[axis], sqrtf(first * first + second * second));
    }
    return 0.5f - product / 2;
}
