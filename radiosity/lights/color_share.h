/* A share of each channel of a colour, to ten bits. 0 is none of any. */
#ifndef RADIOSITY_LIGHTS_COLOR_SHARE_H
#define RADIOSITY_LIGHTS_COLOR_SHARE_H
#include <stdint.h>

#include "geometry/base/vector.h"

typedef uint32_t color_share;

enum { COLOR_SHARE_BITS = 10, COLOR_SHARE_WHOLE = (1 << COLOR_SHARE_BITS) - 1 };

static inline color_share color_share_of(vec3 part, vec3 whole) {
    color_share share = 0;
    for (int channel = 0; channel < 3; channel++)
        if (whole.axis[channel] > 0)
            share |= (uint32_t)(COLOR_SHARE_WHOLE *
                                    float_clamp(part.axis[channel] / whole.axis[channel], 0, 1) +
                                0.5f)
                     << COLOR_SHARE_BITS * channel;
    return share;
}

static inline vec3 color_share_apply(color_share share, vec3 whole) {
    for (int channel = 0; channel < 3; channel++)
        whole.axis[channel] *= (float)(share >> COLOR_SHARE_BITS * channel & COLOR_SHARE_WHOLE) *
                               (1.0f / COLOR_SHARE_WHOLE);
    return whole;
}
#endif
