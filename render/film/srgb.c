#include "render/film/srgb.h"

#include <string.h>

#include "geometry/base/srgb.h"

static float round_up_to_float(double value) {
    float nearest = (float)value;
    return nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

void srgb_encoder_fill(struct srgb_encoder *encoder) {
    /* The step above the last level lies beyond 1, so no clipped value reaches it. */
    for (int level = 0; level < SRGB_LEVEL_COUNT; level++)
        encoder->next_level_from[level] =
            round_up_to_float(srgb_to_linear((level + 0.5) / (SRGB_LEVEL_COUNT - 1)));
    uint8_t level = 0;
    for (int bucket = 0; bucket <= SRGB_BUCKET_COUNT; bucket++) {
        if ((float)bucket / SRGB_BUCKET_COUNT >= encoder->next_level_from[level])
            level++;
        encoder->bucket_level[bucket] = level;
    }
}

void srgb_encode_pixels(const struct srgb_encoder *encoder, const vec3 *pixels, size_t count,
                        uint8_t *restrict levels) {
    for (size_t index = 0; index < count; index++)
        for (size_t channel = 0; channel < 3; channel++)
            levels[3 * index + channel] = srgb_encode(encoder, pixels[index].axis[channel]);
}

void srgb_encode_pixels16(const vec3 *pixels, size_t count, uint8_t *levels) {
    for (size_t index = 0; index < count; index++) {
        for (size_t channel = 0; channel < 3; channel++) {
            double encoded = srgb_from_linear(float_clamp(pixels[index].axis[channel], 0, 1));
            long level = lrint(encoded * UINT16_MAX);
            *levels++ = (uint8_t)(level >> 8);
            *levels++ = (uint8_t)level;
        }
    }
}

void srgb_insert_alpha(const float *alpha, size_t width, int depth, uint8_t *row) {
    size_t size = (size_t)depth / 8;
    for (size_t x = width; x-- > 0;) {
        uint8_t *pixel = memmove(row + 4 * size * x, row + 3 * size * x, 3 * size);
        long level = lrintf((alpha ? float_clamp(alpha[x], 0, 1) : 1) * (float)((1 << depth) - 1));
        pixel[3 * size] = (uint8_t)(level >> (depth - 8));
        pixel[4 * size - 1] = (uint8_t)level;
    }
}
