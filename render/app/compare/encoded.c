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

static float encode(const float *curve, float linear) {
    float position = sqrtf(float_clamp(linear, 0, 1)) * CURVE_STEP_COUNT;
    int step = (int)position;
    return curve[step] + (curve[step + 1] - curve[step]) * (position - (float)step);
}

bool encoded_take(struct encoded *encoded, struct image *image, const char *path,
                  struct error *err) {
    *encoded = (struct encoded){image->width, image->height, image->pixels};
    image->pixels = NULL;
    image_destroy(image);
    float curve[CURVE_STEP_COUNT + 2];
    fill_curve(curve);
    size_t count = (size_t)encoded->width * encoded->height, first_bad = count;
    vec3 *pixels = encoded->pixels;
#pragma omp parallel for reduction(min : first_bad)
    for (size_t index = 0; index < count; index++) {
        for (int channel = 0; channel < 3; channel++) {
            if (!isfinite(pixels[index].axis[channel]) && index < first_bad)
                first_bad = index;
            pixels[index].axis[channel] = encode(curve, pixels[index].axis[channel]);
        }
    }
    if (first_bad == count)
        return true;
    error_set(
        err, ERROR_MISMATCH, (struct place){path, 0},
        "a NaN or an infinity, first in column %zu of row %zu, counted from 0 at the top left",
        first_bad % encoded->width, first_bad / encoded->width);
    encoded_release(encoded);
    return false;
}

void encoded_release(struct encoded *encoded) {
    free(encoded->pixels);
    *encoded = (struct encoded){0};
}
