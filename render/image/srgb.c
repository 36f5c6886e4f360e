#include "render/image/srgb.h"

static double linear_from_encoded(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static float round_up_to_float(double value) {
    float nearest = (float)value;
    return nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

void srgb_encoder_fill(struct srgb_encoder *encoder) {
    /* The step above the last level lies beyond 1, so no clipped value reaches it. */
    for (int level = 0; level < SRGB_LEVEL_COUNT; level++)
        encoder->next_level_from[level] =
            round_up_to_float(linear_from_encoded((level + 0.5) / (SRGB_LEVEL_COUNT - 1)));
    uint8_t level = 0;
    for (int bucket = 0; bucket <= SRGB_BUCKET_COUNT; bucket++) {
        if ((float)bucket / SRGB_BUCKET_COUNT >= encoder->next_level_from[level])
            level++;
        encoder->bucket_level[bucket] = level;
    }
}
