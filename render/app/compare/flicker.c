#include "render/app/compare/flicker.h"

static vec3 second_difference(const struct encoded frames[3], size_t index) {
    return vec3_add_scaled(vec3_add(frames[0].pixels[index], frames[2].pixels[index]),
                           frames[1].pixels[index], -2);
}

static void add_pixel(struct flicker *flicker, enum flicker_source source, vec3 change) {
    flicker->sums[source] += change.x + change.y + change.z;
    flicker->squares[source] += vec3_dot(change, change);
}

static float alpha_second_difference(const struct encoded frames[3], size_t index) {
    return encoded_alpha(&frames[0], index) + encoded_alpha(&frames[2], index) -
           2 * encoded_alpha(&frames[1], index);
}

/* As in the RMSE, alpha adds to the squares alone. */
static void add_alpha(struct flicker *flicker, float image, float reference) {
    flicker->squares[FLICKER_OF_IMAGES] += image * image;
    flicker->squares[FLICKER_OF_REFERENCES] += reference * reference;
    flicker->squares[FLICKER_OF_ERROR] += (image - reference) * (image - reference);
}

void flicker_add_frames(struct flicker *flicker, const struct encoded images[3],
                        const struct encoded references[3]) {
    size_t pixel_count = (size_t)images->width * images->height;
    for (size_t index = 0; index < pixel_count; index++) {
        vec3 image = second_difference(images, index),
             reference = second_difference(references, index);
        add_pixel(flicker, FLICKER_OF_IMAGES, image);
        add_pixel(flicker, FLICKER_OF_REFERENCES, reference);
        add_pixel(flicker, FLICKER_OF_ERROR, vec3_subtract(image, reference));
        add_alpha(flicker, alpha_second_difference(images, index),
                  alpha_second_difference(references, index));
    }
    flicker->count += 3 * (double)pixel_count;
}

void flicker_add(struct flicker *flicker, const struct flicker *more) {
    for (enum flicker_source source = 0; source < FLICKER_SOURCE_COUNT; source++) {
        flicker->sums[source] += more->sums[source];
        flicker->squares[source] += more->squares[source];
    }
    flicker->count += more->count;
}

double flicker_deviation(const struct flicker *flicker, enum flicker_source source) {
    if (flicker->count == 0)
        return NAN;
    double mean = flicker->sums[source] / flicker->count;
    return sqrt(fmax(flicker->squares[source] / flicker->count - mean * mean, 0));
}
