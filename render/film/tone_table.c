#include "render/film/tone_table.h"

#include "geometry/base/srgb.h"

/* The lattice is even in the stops of 1 + radiance / TOE, so that it starts at black. */
#define TOE 0x1p-12f
#define STOPS 22.0f

static vec3 signal_at(const struct texture *table, const uint32_t steps[3]) {
    return texture_texel(table, steps[0], steps[1] + texture_width(table) * steps[2]).color;
}

/* Tetrahedral interpolation, under which a grey takes only from greys. */
vec3 tone_table_show(const struct texture *table, vec3 radiance) {
    float last = (float)texture_width(table) - 1;
    uint32_t steps[3];
    vec3 shares;
    for (int axis = 0; axis < 3; axis++) {
        float place =
            last * float_min(log2f(1 + float_max(radiance.axis[axis], 0) / TOE) / STOPS, 1);
        steps[axis] = (uint32_t)float_min(place, last - 1);
        shares.axis[axis] = place - (float)steps[axis];
    }
    vec3 corner = signal_at(table, steps), signal = corner;
    for (int edge = 0; edge < 3; edge++) {
        int axis = vec3_largest_axis(shares);
        steps[axis]++;
        vec3 next = signal_at(table, steps);
        signal = vec3_add_scaled(signal, vec3_subtract(next, corner), shares.axis[axis]);
        corner = next;
        shares.axis[axis] = -1;
    }
    for (int channel = 0; channel < 3; channel++)
        signal.axis[channel] = (float)srgb_to_linear(signal.axis[channel]);
    return signal;
}
