/* Linear light to 8-bit sRGB (IEC 61966-2-1) by table, rounded as the exact formula would be. */
#ifndef RENDER_FILM_SRGB_H
#define RENDER_FILM_SRGB_H
#include <stddef.h>
#include <stdint.h>

#include "geometry/base/vector.h"

/* The curve is steepest at black, with 12.92 * 255 = 3295 levels to the unit. So a bucket of
 * 1/4096 holds at most one step, and one comparison settles the level. */
enum { SRGB_BUCKET_COUNT = 4096, SRGB_LEVEL_COUNT = 256 };

struct srgb_encoder {
    uint8_t bucket_level[SRGB_BUCKET_COUNT + 1]; /* the level at each bucket's lower end */
    float next_level_from[SRGB_LEVEL_COUNT];     /* the least value that rounds above each level */
};

void srgb_encoder_fill(struct srgb_encoder *encoder);

/* Clips to 0..1 first. NaN gives 0. */
static inline uint8_t srgb_encode(const struct srgb_encoder *encoder, float linear) {
    float clipped = float_clamp(linear, 0, 1);
    uint8_t level = encoder->bucket_level[(int)(clipped * SRGB_BUCKET_COUNT)];
    return (uint8_t)(level + (clipped >= encoder->next_level_from[level]));
}

/* Three bytes for each pixel. */
void srgb_encode_pixels(const struct srgb_encoder *encoder, const vec3 *pixels, size_t count,
                        uint8_t *restrict levels);
/* By the formula, to 16 bits with the high byte first: six bytes for each pixel. */
void srgb_encode_pixels16(const vec3 *pixels, size_t count, uint8_t *levels);
/* Spreads a row of RGB, of 8 or 16 bits, out to RGBA. NULL stands for an alpha of 1. */
void srgb_insert_alpha(const float *alpha, size_t width, int depth, uint8_t *row);
#endif
