#include "render/app/compare/encoded.h"

#include <stdlib.h>

/* Against the square root of light the sRGB curve is nearly straight, so that interpolating between
 * this many points is right to 0.0002 of a level, in a quarter of the time of powf. */
enum { CURVE_STEP_COUNT = 8192 };

static void fill_curve(float curve[CURVE_STEP_COUNT + 2]) {
    for (int step = 0; step < CURVE_STEP_COUNT + 2; step++) {
        double root = (double)step / CURVE_STEP_COUNT, linear = root * root;
        double level = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        curve[step] = (float)(255 * level);
    }
}

/* The slope of the sRGB curve at 1. With it the logarithm joins smoothly, and an error of 1% is 1.1
 * levels at any brightness, so that the edge of a lamp does not outweigh the whole picture. */
#define LEVELS_PER_E_FOLD (255 * 1.055f / 2.4f)
/* Keeps the squares of an absurd alpha finite. */
#define ALPHA_LIMIT 1e6f

static float encode_magnitude(const float *curve, float linear) {
    if (linear > 1)
        return ENCODED_FULL_LEVEL + LEVELS_PER_E_FOLD * logf(linear);
    float position = sqrtf(float_clamp(linear, 0, 1)) * CURVE_STEP_COUNT;
    int step = (int)position;
    return curve[step] + (curve[step + 1] - curve[step]) * (position - (float)step);
}

/* False if it holds a NaN or an infinity. */
static bool encode_pixel(const float *curve, struct encoded *encoded, size_t index) {
    bool is_finite = true;
    for (int channel = 0; channel < 3; channel++) {
        float *value = &encoded->pixels[index].axis[channel];
        is_finite &= isfinite(*value) != 0;
        *value = copysignf(encode_magnitude(curve, fabsf(*value)), *value);
    }
    if (encoded->alpha) {
        float *alpha = &encoded->alpha[index];
        is_finite &= isfinite(*alpha) != 0;
        *alpha = ENCODED_FULL_LEVEL * float_clamp(*alpha, -ALPHA_LIMIT, ALPHA_LIMIT);
    }
    return is_finite;
}

bool encoded_take(struct encoded *encoded, struct image *image, const char *path,
                  struct error *err) {
    *encoded = (struct encoded){image->width, image->height, image->pixels, NULL};
    if (image_has_transparency(image)) {
        encoded->alpha = image->alpha;
        image->alpha = NULL;
    }
    image->pixels = NULL;
    image_destroy(image);
    float curve[CURVE_STEP_COUNT + 2];
    fill_curve(curve);
    size_t count = (size_t)encoded->width * encoded->height, first_bad = count;
#pragma omp parallel for reduction(min : first_bad)
    for (size_t index = 0; index < count; index++)
        if (!encode_pixel(curve, encoded, index) && index < first_bad)
            first_bad = index;
    if (first_bad == count)
        return true;
    error_set(
        err, ERROR_MISMATCH, (struct place){path, 0},
        "a NaN or an infinity, first in column %zu of row %zu, counted from 0 at the top left",
        first_bad % encoded->width, first_bad / encoded->width);
    encoded_release(encoded);
    return false;
}

static bool clip(float *level) {
    float before = *level;
    *level = float_clamp(before, 0, ENCODED_FULL_LEVEL);
    return *level != before;
}

bool encoded_clip(struct encoded *encoded) {
    bool has_changed = false;
#pragma omp parallel for reduction(| : has_changed)
    for (size_t index = 0; index < (size_t)encoded->width * encoded->height; index++) {
        for (int channel = 0; channel < 3; channel++)
            has_changed |= clip(&encoded->pixels[index].axis[channel]);
        has_changed |= encoded->alpha && clip(&encoded->alpha[index]);
    }
    return has_changed;
}

void encoded_release(struct encoded *encoded) {
    free(encoded->alpha);
    free(encoded->pixels);
    *encoded = (struct encoded){0};
}
